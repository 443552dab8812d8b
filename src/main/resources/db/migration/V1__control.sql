-- JSON is kept as text throughout: jsonb would reorder keys and refuse some tokens.

-- One row for each pipeline id.
create table dogear.control (
  id text primary key,
  step text not null default 'FINISHED',
  "limit" integer not null check ("limit" > 0),
  start bigint not null default 0 check (start >= 0),
  "end" bigint generated always as (start + "limit") stored,
  cursor text,
  start_timestamp timestamptz,
  next_execution_timestamp timestamptz,
  last_error text,
  paused boolean not null default false,
  fence bigint not null default 0,
  lease_until timestamptz,
  last_activity timestamptz,
  progress text
) with (fillfactor = 50);

-- The forEach items of a pipeline id, each with a place of its own.
create table dogear.items (
  pipeline text not null,
  item bigint not null,
  ordinal bigint not null,
  listed boolean not null default true,
  fields text not null,
  phase text not null default 'PENDING',
  pass bigint,
  base text,
  mark text,
  reading text,
  error text,
  primary key (pipeline, item)
);
create index items_pending on dogear.items (pipeline, ordinal) where phase = 'PENDING' and listed;

-- Hashes of the keys that the current run's passes have read by offset or page number.
create table dogear.seen (
  pipeline text not null,
  pass bigint not null,
  keys bigint[] not null
);
alter table dogear.seen alter keys set storage external;
create index seen_by_pass on dogear.seen (pipeline, pass);

create table dogear.runs (
  pipeline text not null,
  id bigint not null,
  version integer not null,
  outcome text not null,
  started_at timestamptz not null,
  finished_at timestamptz,
  records bigint not null,
  pages bigint not null,
  rejected bigint not null,
  repaired bigint not null,
  total bigint,
  items bigint not null,
  items_done bigint not null,
  work_millis bigint not null,
  primary key (pipeline, id)
);
create index runs_by_age on dogear.runs (finished_at);

create table dogear.rejects (
  id bigint generated always as identity,
  pipeline text not null,
  run bigint not null,
  pass bigint not null,
  at timestamptz not null default now(),
  reason text not null,
  record json not null,
  primary key (pipeline, id)
);
create index rejects_by_pass on dogear.rejects (pipeline, pass);
create index rejects_by_age on dogear.rejects (at);

-- Rotated credentials, encrypted.
create table dogear.tokens (
  id text primary key,
  sealed text,
  holder uuid,
  held_until timestamptz
);
