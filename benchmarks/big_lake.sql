-- A view for each stored table. Texts are about as long as the corpus's, and one figure in twenty has a model's questions.
CREATE MACRO paper(p) AS printf('26%02d.%05d', p % 12 + 1, p);
CREATE MACRO id(sort, n) AS md5(sort || n)[:24];
CREATE MACRO attempt(stage, p) AS md5(stage || p);
CREATE MACRO pick(pool, n) AS pool[(hash(n) % len(pool))::BIGINT + 1];
CREATE MACRO sentence(n) AS pick(getvariable('sentences'), n);
CREATE MACRO words(n, times) AS array_to_string([sentence(16 * n + i) FOR i IN range(times)], ' ');
CREATE MACRO long_ago() AS TIMESTAMPTZ '2026-01-01';

CREATE VIEW each_paper AS
SELECT p, paper(p) AS paper_id, sha256(paper_id) AS source_sha256, 1 AS version, sentence(p)[:60] AS title,
    ['Author ' || (p + i) FOR i IN range(4)] AS authors
FROM range(getvariable('papers')) t(p);
CREATE VIEW each_figure AS
SELECT f, f * getvariable('papers') // getvariable('figures') AS p, paper(p) AS paper_id, id('f', f) AS figure_id,
    f - (p * getvariable('figures') + getvariable('papers') - 1) // getvariable('papers') + 1 AS place,
    pick(getvariable('images'), f) AS image_path
FROM range(getvariable('figures')) t(f);
-- One figure in three has a second graphic. Two graphics in five are read.
CREATE VIEW each_graphic AS
SELECT *, 2 * f + part - 1 AS g, id('g', g) AS graphic_id, part = 1 AND f % 15 < 8 AS was_read
FROM (SELECT *, unnest(if(f % 3 = 0, [1, 2], [1])) AS part FROM each_figure);
CREATE VIEW each_question AS
SELECT *, id('q', f || '-' || n) AS question_id FROM (SELECT *, unnest(range(getvariable('each'))) AS n FROM each_figure);

CREATE VIEW downloads AS
SELECT * EXCLUDE (p), attempt('crawl', p) AS attempt_id, [if(p % 2 = 0, 'cs.LG', 'cs.CV')] AS categories,
    make_date(2026, p % 12 + 1, 1) AS submitted, submitted AS changed, 2026 AS year, 'ICML' AS venue,
    if(p % 3 = 0, 'http://creativecommons.org/licenses/by/4.0/', 'http://arxiv.org/licenses/nonexclusive-distrib/1.0/') AS license,
    false AS withdrawn, false AS hidden, sentence(-p)[:50] AS comments, 'fetched' AS state, 1400000 AS source_bytes,
    1 AS generation, long_ago() AS tried_at
FROM each_paper;

CREATE VIEW units AS
SELECT paper(p) AS paper_id, attempt(stage, p) AS attempt_id, stage, key, 1 AS generation, output_hash, false AS failed,
    stage = 'extract' AND p % 3 = 0 AS troubled, []::VARCHAR[] AS waiting_for,
    'lake:sources/' || sha256(paper_id)[:2] || '/' || sha256(paper_id) AS origin, long_ago() AS finished_at
FROM keys;

CREATE VIEW papers AS
SELECT * EXCLUDE (p), attempt('extract', p) AS attempt_id, []::VARCHAR[] AS categories, 'main.tex' AS main_file,
    false AS generated
FROM each_paper;

CREATE VIEW figures AS
SELECT paper_id, attempt('extract', p) AS attempt_id, figure_id, image_path, place AS position, place::VARCHAR AS number,
    ['fig:' || f] AS labels, [f || '.pdf'] AS files, words(3 * f, 3) AS caption,
    [words(3 * f + 1, 6), words(3 * f + 2, 6)] AS context
FROM each_figure;

CREATE VIEW graphics AS
SELECT paper_id, attempt('extract', p) AS attempt_id, figure_id, graphic_id, image_path, part AS position,
    f || '.pdf' AS file, [0, 0, 1200, 800] AS box, false AS overlaid, sha256(graphic_id) AS phash,
    if(was_read, 'vectors/' || phash[:2] || '/' || phash || '.pdf', NULL) AS vector_path,
    if(was_read, '{"page":0,"crop":[0.0,0.0,300.0,200.0],"rotation":0}', NULL) AS view
FROM each_graphic;

CREATE VIEW classifications AS
SELECT attempt('classify', p) AS attempt_id, graphic_id, 'data_chart' AS kind, 0.9::DOUBLE AS confidence,
    ['line'] AS chart_types, f % 100 = 10 AS unsure
FROM each_graphic;

CREATE VIEW readings AS
SELECT attempt('read', p) AS attempt_id, graphic_id, if(was_read, 'data_chart', NULL) AS kind,
    if(was_read, ['line'], []) AS chart_types, []::VARCHAR[] AS open_types, was_read AND f % 10 = 1 AS partial,
    CASE WHEN was_read THEN concat(
        '{"status":"', if(f % 10 = 1, 'partial', 'read'), '","panels":[{"title":"Run ', f, '","bbox":[0,0,300,200],',
        '"x":{"label":"Epoch","scale":"linear","ticks":[0,10,20]},"y":{"label":"Loss","scale":"linear","ticks":[0,50,100]},',
        '"series":[{"name":"Adam","mark":"line","color":"#000080","points":', pick(getvariable('curves'), f),
        '}]}],"size":[300,200]}'
    ) ELSE '{"status":"abstained","reason":"raster"}' END AS reading
FROM each_graphic;

CREATE VIEW abstentions AS
SELECT paper_id, attempt('read', p) AS attempt_id, figure_id, graphic_id, 'read' AS stage, 'raster' AS reason,
    'The graphic is made of pixels, so it holds no data to read.' AS detail
FROM each_graphic WHERE NOT was_read;

CREATE VIEW failures AS
SELECT paper_id, attempt('extract', p) AS attempt_id, figure_id, 'extract' AS stage, 'missing_file' AS cause,
    sentence(f)[:60] AS message
FROM each_figure WHERE place = 1 AND p % 3 = 0;

CREATE VIEW questions AS
SELECT paper_id, attempt('questions', p) AS attempt_id, figure_id, image_path, question_id, question_id AS family_id,
    CASE WHEN (f + n) % 10 < 5 THEN 'choice' WHEN (f + n) % 10 < 9 THEN 'true_false' ELSE 'open' END AS format,
    'image' AS needs, 'perception' AS skill, 'information_extraction' AS category, true AS answerable,
    if(f % 20 = 0, 'made/up', 'computed') AS origin, if(origin = 'computed', 'template_' || (f + n) % 30, NULL) AS template,
    sentence(question_id) || ' What is the loss at epoch ' || n || '?' AS question,
    if(format = 'choice', [((f + n * n + 20 * step) % 100)::VARCHAR FOR step IN range(4)], []) AS options,
    if(format = 'true_false', 'True', ((f + n * n) % 100)::VARCHAR) AS answer,
    if(format = 'open', 2::DOUBLE, NULL) AS tolerance,
    to_json({operation: 'value', points: [{
        graphic_id: id('g', 2 * f), panel: 0, series: 'Adam', x: x, y: (f + x * x) % 100, box: [95 + 50 * x, 395, 105 + 50 * x, 405]
    } FOR x IN range(n, n + 4)]})::VARCHAR AS evidence,
    if(origin = 'computed', '[]', '[{"name":"agrees_with_reading","passed":null,"detail":null}]') AS checks
FROM each_question;

-- Ten people have decided on the questions of one figure in fifty, and rejected a tenth.
CREATE VIEW reviews AS
SELECT id('r', question_id) AS review_id, attempt('review', p) AS attempt_id, question_id, figure_id,
    'earlier-' || p % 10 AS reviewer, if(hash(f, n) % 10 = 0, 'reject', 'accept') AS verdict,
    if(verdict = 'reject', 'wrong_key', NULL) AS reason, 'review' AS purpose, 12::DOUBLE AS seconds,
    long_ago() + to_seconds(f + n) AS decided_at
FROM each_question WHERE f % 50 = 7;
