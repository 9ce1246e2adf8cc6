-- One row per prefix that the user has added to mark a result as a rejected call.
create table if not exists user_rejections (
    prefix varchar not null
);
