-- The tables that users see. `stored.NAME` holds every attempt; `won.NAME` only the rows of winning ones.

-- Worked out once, since one query over these views may ask for the winners dozens of times.
CREATE TABLE won.attempts AS FROM winners;
CREATE OR REPLACE VIEW winners AS FROM won.attempts;

CREATE VIEW units AS SELECT * EXCLUDE (row_count) FROM won.units;
CREATE VIEW calls AS SELECT DISTINCT ON (call_id) * EXCLUDE (attempt_id)
FROM (FROM stored.calls UNION ALL BY NAME FROM stored.journal);

-- A run that was killed, or is still going, is known only by its calls.
-- A scheduler's run is logged again each time that its last task is cleared.
CREATE VIEW runs AS
SELECT run_id, command, coalesce(started_at, first_call_at) AS started_at, seconds,
    settings::JSON AS settings, versions::JSON AS versions, counts::JSON AS counts, stopped, notes,
    coalesce(c.calls, 0) AS calls, coalesce(input_tokens, 0) AS input_tokens,
    coalesce(output_tokens, 0) AS output_tokens, coalesce(cost, 0) AS spend
FROM (SELECT DISTINCT ON (run_id) * FROM stored.runs ORDER BY run_id, seconds DESC) FULL JOIN (
    SELECT run_id, min(finished_at) AS first_call_at, count(*) AS calls, sum(input_tokens)::BIGINT AS input_tokens,
        sum(output_tokens)::BIGINT AS output_tokens, sum(cost) AS cost
    FROM calls GROUP BY run_id
) c USING (run_id);

-- A paper shows the source that was extracted, else the one that waits. Each version has its own licence.
CREATE VIEW papers AS
WITH sources AS (
    FROM won.papers UNION ALL BY NAME
    SELECT paper_id, source_sha256, version, authors, categories FROM crawl.versions
    WHERE state = 'fetched' AND paper_id NOT IN (SELECT paper_id FROM won.papers)
        AND paper_id NOT IN (SELECT paper_id FROM downloads WHERE state = 'withdrawn')
    QUALIFY row_number() OVER (PARTITION BY paper_id ORDER BY version DESC NULLS LAST) = 1
)
SELECT p.paper_id, p.source_sha256, p.version,
    coalesce(v.title, d.title, p.title) AS title,
    coalesce(nullif(v.authors, []), nullif(d.authors, []), told.authors, p.authors) AS authors,
    coalesce(nullif(d.categories, []), told.categories, p.categories) AS categories,
    coalesce(d.submitted, told.submitted, p.submitted) AS submitted,
    coalesce(d.venue, told.venue, p.venue) AS venue,
    coalesce(d.year, told.year, p.year) AS year,
    coalesce(v.license, told.license, p.license) AS license,
    p.main_file,
    coalesce(p.generated, false) AS generated,
    coalesce(d.state = 'withdrawn', false)
        OR p.paper_id IN (SELECT subject FROM rulings WHERE ruling = 'withdraw_paper') AS withdrawn
FROM sources p
LEFT JOIN downloads d ON d.paper_id = p.paper_id
LEFT JOIN crawl.versions v ON v.paper_id = p.paper_id AND v.version IS NOT DISTINCT FROM p.version
LEFT JOIN crawl.descriptions told ON told.paper_id = p.paper_id AND told.version IS NOT DISTINCT FROM p.version;

-- What selections, review and exports pass over unless it is named: generated papers, where there are real ones too.
CREATE VIEW review.set_apart AS
SELECT paper_id FROM won.papers WHERE generated AND EXISTS (FROM won.papers WHERE generated IS NOT true);

-- A reading outranks a model that settled an unsure graphic, and that outranks the classifier.
CREATE VIEW graphics AS
SELECT g.* REPLACE (g.view::JSON AS view),
    coalesce(r.kind, o.kind, c.kind) AS kind,
    CASE WHEN r.kind IS NOT NULL THEN 'reading' WHEN o.kind IS NOT NULL THEN 'model'
        WHEN c.kind IS NOT NULL THEN 'classifier' END AS kind_from,
    CASE WHEN r.kind IS NOT NULL THEN 1 WHEN o.kind IS NULL THEN c.confidence END AS confidence,
    coalesce(r.kind, o.kind) IS NULL AND coalesce(c.unsure, false) AS unsure,
    CASE WHEN r.kind IS NULL THEN coalesce(o.chart_types, c.chart_types, [])
        ELSE list_sort(r.chart_types || coalesce(list_intersect(c.chart_types, r.open_types), []))
    END AS chart_types,
    r.reading::JSON AS reading
FROM won.graphics g
LEFT JOIN won.classifications c USING (graphic_id)
LEFT JOIN won.readings r USING (graphic_id)
LEFT JOIN (FROM won.opinions WHERE settles) o ON o.graphic_id = g.graphic_id AND c.unsure;

-- A figure takes the kind of the graphics that were read, else the kind that covers most of its image.
-- It is unsure if none was read, some are unsure, and the sure ones of its kind cover no more than half.
-- A reviewer's correction outranks all that.
CREATE VIEW figures AS
WITH by_kind AS (
    SELECT figure_id, kind,
        bool_or(kind_from = 'reading') AS was_read,
        sum(box_area) AS area,
        sum(if(unsure, 0, box_area)) AS sure_area,
        flatten(list(chart_types)) AS chart_types
    FROM (SELECT *, (box[3] - box[1]) * (box[4] - box[2]) AS box_area FROM graphics)
    WHERE kind IS NOT NULL GROUP BY figure_id, kind
), by_figure AS (
    SELECT figure_id,
        arg_max(kind, (was_read, area, kind)) AS kind,
        NOT bool_or(was_read) AND sum(sure_area) < sum(area) AND 2 * max(sure_area) <= sum(area) AS unsure,
        list_sort(list_distinct(flatten(list(chart_types)))) AS chart_types
    FROM by_kind GROUP BY figure_id
)
SELECT f.*, coalesce(r.kind, k.kind) AS kind, r.kind IS NULL AND coalesce(k.unsure, false) AS unsure,
    coalesce(r.chart_types, k.chart_types, []) AS chart_types
FROM won.figures f LEFT JOIN by_figure k USING (figure_id) LEFT JOIN review.figures r USING (figure_id);

-- When a paper is extracted again, later stages may lag. What they said of figures that are gone is left out.
-- A question that was reviewed stays as long as its figure does, also when a later run no longer asks it.
CREATE VIEW questions AS
WITH still_asked AS MATERIALIZED (
    -- Of the few that were reviewed, so that nothing has to hold the ids of all.
    SELECT question_id FROM won.questions WHERE question_id IN (SELECT unnest([question_id, made_id]) FROM review.standing)
), outlived AS (
    SELECT DISTINCT ON (question_id) * EXCLUDE (attempt_id) FROM stored.questions
    WHERE question_id IN (SELECT question_id FROM review.standing EXCEPT FROM still_asked)
    ORDER BY question_id, image_path, evidence, checks
), made AS (
    SELECT unnest(question_from(question)) FROM review.made
    WHERE question_id NOT IN (FROM still_asked UNION ALL SELECT question_id FROM outlived)
)
SELECT * REPLACE (evidence::JSON AS evidence, checks::JSON AS checks)
FROM (FROM won.questions UNION ALL BY NAME FROM outlived UNION ALL BY NAME FROM made)
WHERE figure_id IN (SELECT figure_id FROM won.figures);

-- A decision on a figure outranks those on its questions. Computed keys and twins fall with the reading.
CREATE VIEW review.questions AS
SELECT q.*,
    CASE WHEN f.rejected OR f.kind NOT IN ('data_chart', 'flowchart')
            OR f.reading_rejected AND (q.origin = 'computed' OR q.variant_id IS NOT NULL) THEN 'rejected'
        ELSE coalesce(o.state, m.state, if(t.subject IS NULL, 'unreviewed', 'spot_checked')) END AS review_state,
    m.parent_id
FROM main.questions q
LEFT JOIN review.figures f USING (figure_id)
LEFT JOIN review.outcomes o USING (question_id)
LEFT JOIN review.made m USING (question_id)
LEFT JOIN (FROM rulings WHERE ruling = 'accept_template') t
    ON t.subject = if(q.origin = 'computed' AND q.variant_id IS NULL, q.template, NULL);

CREATE VIEW review_states AS SELECT question_id, review_state, parent_id FROM review.questions;

CREATE VIEW judgements AS
SELECT * EXCLUDE (attempt_id) FROM stored.judgements
QUALIFY row_number() OVER (PARTITION BY case_id, judge, person, rubric ORDER BY judged_at DESC, attempt_id) = 1;

CREATE VIEW selections AS
SELECT * EXCLUDE (attempt_id, deleted) REPLACE (filters::JSON AS filters) FROM stored.selections
QUALIFY row_number() OVER (PARTITION BY name ORDER BY made_at DESC, attempt_id) = 1 AND NOT deleted;

-- Each model has one say, however many evaluations it sat and however often they were reported.
CREATE VIEW difficulty AS
WITH newest AS (
    FROM stored.credits
    QUALIFY row_number() OVER (PARTITION BY evaluation_id, question_id ORDER BY measured_at DESC, attempt_id) = 1
), by_model AS (
    SELECT question_id, avg(credit) AS credit, max(chance) AS chance, count(*) AS evaluations
    FROM newest GROUP BY question_id, examinee
)
SELECT question_id, round(1 - avg(credit), 6) AS difficulty, max(chance) AS chance,
    count(*) AS models, sum(evaluations)::BIGINT AS evaluations
FROM by_model GROUP BY question_id;

CREATE VIEW rounds AS
SELECT DISTINCT ON (training, stage, number) * EXCLUDE (attempt_id)
    REPLACE (counts::JSON AS counts, scores::JSON AS scores, gain::JSON AS gain, agreement::JSON AS agreement)
FROM stored.rounds ORDER BY training, stage, number, logged_at;

CREATE VIEW pseudo_labels AS
SELECT * EXCLUDE (attempt_id) REPLACE (question::JSON AS question) FROM stored.pseudo_labels;

CREATE VIEW splits AS
SELECT DISTINCT split_set, paper_id, figure_id,
    first_value(split) OVER (PARTITION BY split_set, paper_id ORDER BY placed_at, attempt_id) AS split
FROM stored.splits;

-- A twin stays as long as one of its questions does.
CREATE VIEW variants AS
WITH outlived AS (
    SELECT DISTINCT ON (variant_id) * EXCLUDE (attempt_id) FROM stored.variants
    WHERE variant_id IN (
        SELECT variant_id FROM questions WHERE variant_id IS NOT NULL EXCEPT SELECT variant_id FROM won.variants
    )
    ORDER BY variant_id, image_path
)
SELECT * REPLACE (reading::JSON AS reading, readings::JSON AS readings, detail::JSON AS detail)
FROM (FROM won.variants UNION ALL BY NAME FROM outlived) WHERE figure_id IN (SELECT figure_id FROM won.figures);

CREATE VIEW rejected_questions AS
SELECT * REPLACE (evidence::JSON AS evidence, checks::JSON AS checks)
FROM won.rejected_questions WHERE figure_id IN (SELECT figure_id FROM won.figures);
CREATE VIEW abstentions AS
FROM won.abstentions WHERE figure_id IN (SELECT figure_id FROM won.figures);
CREATE VIEW failures AS
FROM won.failures WHERE figure_id IS NULL OR figure_id IN (SELECT figure_id FROM won.figures)
UNION ALL BY NAME
SELECT paper_id, 'crawl' AS stage, state AS cause, detail AS message FROM downloads WHERE state <> 'fetched';

-- Each graphic whose picture is also in another paper, with its nearest match there.
-- Hashes that differ in at most 15 bits share one of their 16 bands, so only those that do are compared.
CREATE VIEW duplicates AS
WITH hashed AS MATERIALIZED (
    SELECT graphic_id, figure_id, paper_id, image_path, phash FROM won.graphics WHERE phash IS NOT NULL
), bands AS MATERIALIZED (
    SELECT phash, unhex(phash)::BIT AS bits, band, substr(phash, 4 * band + 1, 4) AS value
    FROM (SELECT DISTINCT phash FROM hashed), range(16) AS t(band)
), near AS (
    SELECT DISTINCT a.phash, b.phash AS other_phash, bit_count(xor(a.bits, b.bits)) AS distance
    FROM bands a JOIN bands b USING (band, value) WHERE distance <= 15
)
SELECT g.graphic_id, g.figure_id, g.paper_id,
    other.graphic_id AS duplicate_of, other.figure_id AS other_figure_id, other.paper_id AS other_paper_id,
    g.image_path = other.image_path AS exact, near.distance
FROM hashed g JOIN near USING (phash) JOIN hashed other ON other.phash = near.other_phash
WHERE other.paper_id <> g.paper_id
QUALIFY row_number() OVER (PARTITION BY g.graphic_id ORDER BY exact DESC, distance, duplicate_of) = 1;
