-- What format version 1 stored for the pipelines of StoredFormatTest. Never edit it: add a file.
CREATE TABLE public._dogear_same_52fdea30145fa787 (
    pass bigint,
    first bigint,
    count bigint,
    sum bigint,
    digests bigint[]
);
ALTER TABLE ONLY public._dogear_same_52fdea30145fa787 ALTER COLUMN digests SET STORAGE EXTERNAL;
CREATE TABLE public._dogear_stage_52fdea30145fa787 (
    id numeric,
    name text,
    _dogear_pass bigint,
    _dogear_sequence bigint,
    _dogear_digest bigint
);
CREATE TABLE public.stored (
    id numeric,
    name text,
    _dogear_digest bigint,
    _dogear_edited boolean
);
CREATE TABLE public.stored_each (
    id numeric,
    name text,
    _dogear_pass bigint
);
INSERT INTO public._dogear_same_52fdea30145fa787 (pass, first, count, sum, digests) VALUES
	(1798878828767044, 0, 9, 4358817139405968243, '{-1967769057351535503,-8992881454373146280,0,-6230013788977642648,-7278986744010858369,1941409577763554631,-6276587133821732411,799856402857662213,7547727621411091869,6369317642199023125}');
INSERT INTO public._dogear_stage_52fdea30145fa787 (id, name, _dogear_pass, _dogear_sequence, _dogear_digest) VALUES
	(3, 'changed', 1798878828767044, 2, 5408372976872844236);
INSERT INTO public.stored (id, name, _dogear_digest, _dogear_edited) VALUES
	(1, 'Zoë	\1', -1967769057351535503, NULL),
	(2, 'Zoë	\2', -8992881454373146280, NULL),
	(3, 'Zoë	\3', 7637471260981925636, NULL),
	(4, 'Zoë	\4', -6230013788977642648, NULL),
	(5, 'Zoë	\5', -7278986744010858369, NULL),
	(6, 'Zoë	\6', 1941409577763554631, NULL),
	(7, 'Zoë	\7', -6276587133821732411, NULL),
	(8, 'Zoë	\8', 799856402857662213, NULL),
	(9, 'Zoë	\9', 7547727621411091869, NULL),
	(10, 'Zoë	\10', 6369317642199023125, NULL),
	(11, 'Zoë	\11', 1573759253928488668, NULL),
	(12, 'Zoë	\12', 1757906317227967361, NULL),
	(13, 'Zoë	\13', -94314148663376092, NULL),
	(14, 'Zoë	\14', -8628068759023302011, NULL),
	(15, 'Zoë	\15', -3828826124427687931, NULL),
	(16, 'Zoë	\16', -4679721529239798338, NULL),
	(17, 'Zoë	\17', 5565112811819836970, NULL),
	(18, 'Zoë	\18', -1199993147234721109, NULL),
	(19, 'Zoë	\19', 9200329476819716583, NULL),
	(20, 'Zoë	\20', -1631373674508679856, NULL),
	(21, 'Zoë	\21', -4826312411702455729, NULL),
	(22, 'Zoë	\22', -4317275017722648825, NULL),
	(23, 'Zoë	\23', -2225999505039847148, NULL),
	(24, 'Zoë	\24', -5576833317797643039, NULL),
	(25, 'Zoë	\25', 7558419078952995928, NULL);
INSERT INTO public.stored_each (id, name, _dogear_pass) VALUES
	(1, 'Zoë	\1', 1798878826353632),
	(2, 'Zoë	\2', 1798878826353632),
	(1, 'Zoë	\1', 1798878826353633),
	(2, 'Zoë	\2', 1798878826353633);
CREATE UNIQUE INDEX _dogear_key_52fdea30145fa787 ON public.stored USING btree (id);
CREATE TRIGGER _dogear_edited BEFORE UPDATE ON public.stored FOR EACH ROW WHEN (((old._dogear_digest = new._dogear_digest) AND (old._dogear_edited IS NULL))) EXECUTE FUNCTION public._dogear_mark_edited();
INSERT INTO dogear.control (id, step, "limit", start, cursor, start_timestamp, next_execution_timestamp, last_error, paused, fence, lease_until, last_activity, progress) VALUES
	('stored_v1', 'EXTRACTING_DATA', 10, 10, NULL, '2027-01-02 08:33:48.767043+00', NULL, NULL, false, 2, NULL, '2027-01-02 08:33:49.022365+00', '{"step":"EXTRACTING_DATA","startTimestamp":"2027-01-02T08:33:48.767043Z","failures":0,"listing":{"item":0,"base":{"position":{"start":0}},"mark":{"position":{"start":0}},"reading":{"pass":1798878828767044,"position":{"start":10,"memory":{"recent":"qfYfdYv8j2M=","anchor":-6199733247308689565,"pages":1,"barren":0,"total":null,"steady":true,"repeats":0,"limit":10,"width":10,"held":10,"tail":"TH3gjkCfY7awDl/HU44+XI+QXCzYjdqRBGp+pN/CshBPPj5l9BRrjnpzYqq28LdNIxUH66bXwTxRY7sjlFRw9ZGqK6Fwz2pySZp0jOh9oTI=","seen":"","until":0}},"tally":{"records":10,"pages":1,"rejected":0,"repaired":0},"firstNumber":0,"nextNumber":1,"tries":{"restarts":0,"reread":false}},"phase":"PENDING"},"run":{"id":1798878828767043,"startedAt":"2027-01-02T08:33:48.767043Z","tally":{"records":10,"pages":1,"rejected":0,"repaired":0},"workMillis":232,"items":0,"itemsDone":0,"tidied":true,"sawField":false,"settled":false},"lastRun":{"id":1798878824083744,"outcome":"FINISHED","startedAt":"2027-01-02T08:33:44.083744Z","finishedAt":"2027-01-02T08:33:44.375460407Z","records":25,"pages":4,"rejected":0,"repaired":0,"items":0,"itemsDone":0,"workMillis":255},"lastSuccess":"2027-01-02T08:33:44.375460407Z","undone":false,"cleared":false,"epoch":-5160887820173473344,"sequence":5,"lastPass":1798878828767044,"notes":{"postgres":{"run":1798878828767043,"tables":["stored"]}},"definition":{"fingerprint":"c08b330ee42cdb4b3d5228eb6f669dc8ce3a16f1d0bfde511fa27276d2c5c544","adoptedAt":"2027-01-02T08:33:44.083744Z","retired":[],"schedule":"1s","limit":10,"readsOnlyNew":false},"deliveredTo":["public.stored"],"relapsing":false,"refusedRun":0}'),
	('stored_each_v1', 'FINISHED', 500, 0, NULL, '2027-01-02 08:33:46.353631+00', '2027-01-03 01:00:00+00', NULL, false, 1, NULL, '2027-01-02 08:33:46.795961+00', '{"step":"FINISHED","startTimestamp":"2027-01-02T08:33:46.353631Z","nextExecutionTimestamp":"2027-01-03T01:00:00Z","failures":0,"listing":{"item":0,"base":{"position":{"start":0}},"mark":{"position":{"start":0}},"phase":"PENDING"},"lastRun":{"id":1798878826353631,"outcome":"FINISHED","startedAt":"2027-01-02T08:33:46.353631Z","finishedAt":"2027-01-02T08:33:46.774759171Z","records":4,"pages":4,"rejected":0,"repaired":0,"items":2,"itemsDone":2,"workMillis":383},"lastSuccess":"2027-01-02T08:33:46.774759171Z","undone":false,"cleared":false,"epoch":6235079678836313176,"sequence":4,"lastPass":1798878826353633,"notes":{},"definition":{"fingerprint":"1289152005a3356e768865b937168b3f55fb19fb0acc6ca06c01aff650ebdfb3","adoptedAt":"2027-01-02T08:33:46.353631Z","retired":[],"schedule":"0 1 * * * UTC","limit":500,"readsOnlyNew":true},"deliveredTo":["public.stored_each"],"relapsing":false,"refusedRun":0}');
INSERT INTO dogear.items (pipeline, item, ordinal, listed, fields, phase, pass, base, mark, reading, error) VALUES
	('stored_each_v1', 6121466651303957463, 1, true, '{"id":"a"}', 'DONE', NULL, NULL, '{"position":{"start":0},"watermark":{"value":2,"format":"number","edge":"OEfYT9W3EYA="}}', NULL, NULL),
	('stored_each_v1', -4659304649179097953, 2, true, '{"id":"b"}', 'DONE', NULL, NULL, '{"position":{"start":0},"watermark":{"value":2,"format":"number","edge":"OEfYT9W3EYA="}}', NULL, NULL);
INSERT INTO dogear.runs (pipeline, id, version, outcome, started_at, finished_at, records, pages, rejected, repaired, total, items, items_done, work_millis) VALUES
	('stored', 1798878824083744, 1, 'FINISHED', '2027-01-02 08:33:44.083744+00', '2027-01-02 08:33:44.37546+00', 25, 4, 0, 0, NULL, 0, 0, 255),
	('stored_each', 1798878826353631, 1, 'FINISHED', '2027-01-02 08:33:46.353631+00', '2027-01-02 08:33:46.774759+00', 4, 4, 0, 0, NULL, 2, 2, 383),
	('stored', 1798878828767043, 1, 'RUNNING', '2027-01-02 08:33:48.767043+00', NULL, 10, 1, 0, 0, NULL, 0, 0, 232);
INSERT INTO dogear.seen (pipeline, pass, keys) VALUES
	('stored_v1', 1798878828767044, '{5511808420545520566,-5760561563655324068,-8101874381958030703,318205970276856336,5710069985159965582,8823504580302124877,2527935474536268092,5864736901253329141,-7950494219786818958,5303679659726971186}');
INSERT INTO public._dogear_tables (name, pipeline, version, entry) VALUES
	('stored_each', 'stored_each', 1, '{"ours":true,"columns":{"id":{"type":"numeric","origin":"INFERRED"},"name":{"type":"text","origin":"INFERRED"}},"key":[],"appended":1798878826353631,"load":null}'),
	('stored', 'stored', 1, '{"ours":true,"columns":{"id":{"type":"numeric","origin":"INFERRED"},"name":{"type":"text","origin":"INFERRED"}},"key":["id"],"appended":0,"load":{"run":1798878828767043,"appends":false,"key":["id"],"staged":{"id":{"type":"numeric","origin":"INFERRED"},"name":{"type":"text","origin":"INFERRED"}},"sequence":10,"removes":false,"softDeletes":false,"comparedWith":33421}}');
