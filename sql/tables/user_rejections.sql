-- One row per way of saying that a call failed that the user has added for a custom domain.
create table if not exists user_rejections (
    prefix varchar not null
);
