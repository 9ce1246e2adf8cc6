-- One row per prefix with which tau2-bench's tools report that a call failed.
--
-- prefix: A call is rejected if its result starts with this text, in this letter case.
create table if not exists built_in_rejections (
    prefix varchar not null
);
