SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA sakshi;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE sakshi.answers (
    ask text NOT NULL COLLATE pg_catalog."C",
    member text NOT NULL,
    name text NOT NULL,
    role text DEFAULT SESSION_USER NOT NULL,
    given timestamp with time zone DEFAULT now() NOT NULL,
    answer text NOT NULL,
    CONSTRAINT answers_answer_check CHECK ((octet_length(answer) <= 32768)),
    CONSTRAINT answers_given_check CHECK (isfinite(given)),
    CONSTRAINT answers_name_check CHECK ((octet_length(name) <= 1024))
);
CREATE TABLE sakshi.asks (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    key text NOT NULL,
    asker text NOT NULL,
    asked timestamp with time zone NOT NULL,
    askers text[] NOT NULL,
    gone text[] DEFAULT '{}'::text[] NOT NULL,
    is_open boolean DEFAULT false NOT NULL,
    ruling text,
    closed timestamp with time zone,
    changed xid8 DEFAULT pg_current_xact_id() NOT NULL,
    body text NOT NULL,
    CONSTRAINT asks_asked_check CHECK (isfinite(asked)),
    CONSTRAINT asks_asker_check CHECK ((octet_length(asker) <= 1024)),
    CONSTRAINT asks_body_check CHECK ((octet_length(body) <= 262144)),
    CONSTRAINT asks_closed_check CHECK (isfinite(closed)),
    CONSTRAINT asks_id_check CHECK (((octet_length(id) >= 1) AND (octet_length(id) <= 64))),
    CONSTRAINT asks_ruling_check CHECK ((octet_length(ruling) <= 1024))
);
CREATE TABLE sakshi.chores (
    chore text NOT NULL,
    stamp text NOT NULL
);
CREATE TABLE sakshi.exclusions (
    source text NOT NULL,
    until timestamp with time zone,
    CONSTRAINT exclusions_source_check CHECK ((octet_length(source) <= 1024)),
    CONSTRAINT exclusions_until_check CHECK (isfinite(until))
);
CREATE TABLE sakshi.members (
    id text NOT NULL,
    name text NOT NULL,
    seen timestamp with time zone DEFAULT now() NOT NULL,
    changed xid8 DEFAULT pg_current_xact_id() NOT NULL
);
CREATE TABLE sakshi.memories (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL COLLATE pg_catalog."C",
    changed xid8 DEFAULT pg_current_xact_id() NOT NULL,
    body text NOT NULL,
    CONSTRAINT memories_body_check CHECK ((octet_length(body) <= 1048576)),
    CONSTRAINT memories_id_check CHECK (((octet_length(id) >= 1) AND (octet_length(id) <= 256)))
);
CREATE TABLE sakshi.runs (
    member text NOT NULL,
    key text NOT NULL,
    name text NOT NULL,
    updated timestamp with time zone NOT NULL,
    body text NOT NULL,
    CONSTRAINT runs_body_check CHECK ((octet_length(body) <= 8192)),
    CONSTRAINT runs_name_check CHECK ((octet_length(name) <= 1024)),
    CONSTRAINT runs_updated_check CHECK (isfinite(updated))
);
CREATE TABLE sakshi.spent (
    day text NOT NULL,
    scope text NOT NULL,
    count bigint NOT NULL
);
CREATE TABLE sakshi.team (
    id text DEFAULT gen_random_uuid() NOT NULL,
    version integer NOT NULL,
    time_zone text DEFAULT 'UTC'::text NOT NULL,
    budget text
);
INSERT INTO sakshi.answers VALUES ('5bcd37ff087131905a1a117a7160d0b3', '4e3745f50fc0b884caa2a9aa4d4a9b69', 'asha', 'admin', '2026-12-25 20:00:51.194277+00', 'No');
INSERT INTO sakshi.asks VALUES ('171d1595e5fbe2854159bbb08a45dd10', 'example.com/acme/shop', 'own:44be3a6f4e7c750dd9d93d6b69cfd6a3', 'asha', '2026-12-25 20:00:50.154+00', '{171d1595e5fbe2854159bbb08a45dd10}', '{}', true, '{"at":"2026-12-25T20:00:50.334391378Z","bar":0.5,"reason":"cleared_bar"}', NULL, '732', '{"agent":null,"ask":{"cause":"unsure","confidence":0.9499989999999999,"id":"a18cec7","model_confidence":0.0,"options":["Yes","No"],"payload":"","question":"Drop fax?","recommended":0,"source":"ask","stakes":0.5},"command":null,"folder":"","is_unscored":true,"matter":"own","project":"example.com/acme/shop","run":null}');
INSERT INTO sakshi.asks VALUES ('5bcd37ff087131905a1a117a7160d0b3', 'example.com/acme/shop', 'own:6185863d125ada072d21358d6fc2f996', 'asha', '2026-12-25 20:00:50.421+00', '{5bcd37ff087131905a1a117a7160d0b3}', '{}', true, '{"at":"2026-12-25T20:00:50.789031306Z","bar":0.59,"reason":"cleared_bar"}', '2026-12-25 20:00:51.194277+00', '742', '{"agent":null,"ask":{"cause":"unsure","confidence":0.9499989999999999,"id":"a3e267b","model_confidence":0.0,"options":["Yes","No"],"payload":"","question":"Use tabs?","recommended":0,"source":"ask","stakes":0.5},"command":null,"folder":"","is_unscored":true,"matter":"own","project":"example.com/acme/shop","run":null}');
INSERT INTO sakshi.chores VALUES ('sweep', '2026-12-25');
INSERT INTO sakshi.chores VALUES ('reconsider', '["2026-12-25",false,{"base":0.5,"cap":0.95,"daily_interrupts":5,"hard_cap":null,"high_stakes":0.9,"projects":{},"quiet_hours":null,"run":null,"subagent":null},[["nightly",null]]]');
INSERT INTO sakshi.exclusions VALUES ('nightly', NULL);
INSERT INTO sakshi.members VALUES ('4e3745f50fc0b884caa2a9aa4d4a9b69', 'asha', '2026-12-25 20:00:52.022699+00', '748');
INSERT INTO sakshi.memories VALUES ('mc55wm3wq1dt', 'example.com/acme/shop', '739', '{"life":1,"marks":["ea7ed3cf1f890f0e"],"birth":null,"updated":null,"is_vouched":false,"drawn":null,"wordings":[],"kind":[0,""],"affect":[0,null],"heir":[0,null],"tags":[],"edges":[],"seen":[]}');
INSERT INTO sakshi.memories VALUES ('mfx99mb1tkvs', 'example.com/acme/shop', '739', '{"life":0,"marks":[],"birth":{"at":"2026-12-25T20:00:49.708436145Z","source":null,"heading":null},"updated":"2026-12-25T20:00:50.055599274Z","is_vouched":true,"drawn":null,"wordings":[{"clock":2,"text":"The cart rounds to even","by":"asha","replaced":0},{"clock":1,"text":"The cart rounds down","by":"asha","replaced":1}],"kind":[1,"episode"],"affect":[0,null],"heir":[0,null],"tags":[["money",1]],"edges":[],"seen":[["384bb1cafe84adf5",1]]}');
INSERT INTO sakshi.runs VALUES ('4e3745f50fc0b884caa2a9aa4d4a9b69', '3fc3aa163d5aee0e0258f353e00d31f2', 'asha', '2026-12-25 20:00:51.726+00', '{"agent":null,"failures":3,"goal":null,"host":"claude","last_check":"fail","messages":2,"project":"example.com/acme/shop","run":"s1","started":"2026-12-25T20:00:51.665Z","steps":3,"stuck":false,"stuck_at":null,"updated":"2026-12-25T20:00:51.728Z"}');
INSERT INTO sakshi.spent VALUES ('2026-12-25', 'root', 2);
INSERT INTO sakshi.spent VALUES ('2026-12-25', 'root/example.com%2Facme%2Fshop', 2);
INSERT INTO sakshi.team VALUES ('2eeda61b-aedd-4fe1-8bb0-2b8b3888d20a', 1, 'UTC', '{"base":0.5,"cap":0.95,"daily_interrupts":5,"hard_cap":null,"high_stakes":0.9,"projects":{},"quiet_hours":null,"run":null,"subagent":null}');
ALTER TABLE ONLY sakshi.answers
    ADD CONSTRAINT answers_pkey PRIMARY KEY (ask);
ALTER TABLE ONLY sakshi.asks
    ADD CONSTRAINT asks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sakshi.chores
    ADD CONSTRAINT chores_pkey PRIMARY KEY (chore);
ALTER TABLE ONLY sakshi.exclusions
    ADD CONSTRAINT exclusions_pkey PRIMARY KEY (source);
ALTER TABLE ONLY sakshi.members
    ADD CONSTRAINT members_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sakshi.memories
    ADD CONSTRAINT memories_pkey PRIMARY KEY (id, project);
ALTER TABLE ONLY sakshi.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (member, key);
ALTER TABLE ONLY sakshi.spent
    ADD CONSTRAINT spent_pkey PRIMARY KEY (day, scope);
CREATE INDEX asks_by_key ON sakshi.asks USING btree (key, project);
CREATE INDEX asks_changed ON sakshi.asks USING btree (changed, id);
CREATE INDEX asks_deferred ON sakshi.asks USING btree (asked) WHERE ((closed IS NULL) AND (NOT is_open));
CREATE INDEX memories_changed ON sakshi.memories USING btree (project, changed, id);
CREATE INDEX runs_latest ON sakshi.runs USING btree (updated);
CREATE UNIQUE INDEX team_is_one ON sakshi.team USING btree ((true));
ALTER TABLE ONLY sakshi.answers
    ADD CONSTRAINT answers_ask_fkey FOREIGN KEY (ask) REFERENCES sakshi.asks(id) ON DELETE CASCADE;
