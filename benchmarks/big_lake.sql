-- A view for each stored table. Texts are about as long as real ones, and one figure in twenty has a model's questions.
CREATE MACRO paper(p) AS printf('26%02d.%05d', p % 12 + 1, p);
CREATE MACRO id(sort, n) AS md5(sort || n)[:24];
CREATE MACRO words(n, times) AS repeat('Made-up words about run ' || md5(n::VARCHAR)[:8] || '. ', times);

CREATE VIEW each_paper AS
SELECT p, paper(p) AS paper_id, id('a', p) AS attempt_id FROM range((getvariable('figures') + 4) // 5) t(p);
CREATE VIEW each_figure AS
SELECT f, paper(f // 5) AS paper_id, id('a', f // 5) AS attempt_id, id('f', f) AS figure_id, id('g', f) AS graphic_id,
    getvariable('images')[f % len(getvariable('images')) + 1] AS image_path
FROM range(getvariable('figures')) t(f);

CREATE VIEW units AS
SELECT paper_id, attempt_id, 'extract' AS stage, 'key' AS key, 1 AS generation, 'out' AS output_hash, false AS failed,
    false AS troubled, []::VARCHAR[] AS waiting_for, 'made up' AS origin, TIMESTAMPTZ '2026-01-01' AS finished_at
FROM each_paper;

CREATE VIEW papers AS
SELECT paper_id, attempt_id, sha256(paper_id) AS source_sha256, 1 AS version, 'Paper ' || p AS title,
    ['Author ' || p] AS authors, [if(p % 2 = 0, 'cs.LG', 'cs.CV')] AS categories,
    make_date(2026, p % 12 + 1, 1) AS submitted, 2026 AS year,
    if(p % 3 = 0, 'http://creativecommons.org/licenses/by/4.0/', 'http://arxiv.org/licenses/nonexclusive-distrib/1.0/') AS license
FROM each_paper;

CREATE VIEW figures AS
SELECT paper_id, attempt_id, figure_id, image_path, f % 5 + 1 AS position, (f % 5 + 1)::VARCHAR AS number,
    ['fig:' || f] AS labels, [f || '.pdf'] AS files, words(f, 8) AS caption, [words(f, 20), words(-f, 20)] AS context
FROM each_figure;

CREATE VIEW graphics AS
SELECT paper_id, attempt_id, figure_id, graphic_id, image_path, 1 AS position, f || '.pdf' AS file,
    [0, 0, 1200, 800] AS box, false AS overlaid, sha256(graphic_id) AS phash
FROM each_figure;

CREATE VIEW classifications AS
SELECT attempt_id, graphic_id, 'data_chart' AS kind, 0.9::DOUBLE AS confidence, ['line'] AS chart_types, f % 100 = 0 AS unsure
FROM each_figure;

CREATE VIEW readings AS
SELECT attempt_id, graphic_id, 'data_chart' AS kind, ['line'] AS chart_types, []::VARCHAR[] AS open_types,
    to_json({
        status: if(f % 10 = 1, 'partial', 'read'),
        panels: [{
            title: NULL, bbox: [0, 0, 300, 200],
            x: {label: 'Epoch', scale: 'linear', ticks: [0, 10, 20]}, y: {label: 'Loss', scale: 'linear', ticks: [0, 50, 100]},
            series: [{name: 'Adam', mark: 'line', color: '#000080', points: [[x, (f + x * x) % 100] FOR x IN range(21)]}]
        }],
        size: [300, 200]
    })::VARCHAR AS reading
FROM each_figure WHERE f % 20 <> 0;

CREATE VIEW questions AS
SELECT paper_id, attempt_id, figure_id, image_path, id('q', f || '-' || n) AS question_id, question_id AS family_id,
    CASE WHEN n % 10 < 5 THEN 'choice' WHEN n % 10 < 9 THEN 'true_false' ELSE 'open' END AS format,
    'image' AS needs, 'perception' AS skill, 'information_extraction' AS category, true AS answerable,
    if(f % 20 = 0, 'made/up', 'computed') AS origin, if(origin = 'computed', 'template_' || (f + n) % 30, NULL) AS template,
    words(question_id, 3) || 'What is the loss at epoch ' || n || '?' AS question,
    if(format = 'choice', [((f + n * n + 20 * step) % 100)::VARCHAR FOR step IN range(4)], []) AS options,
    if(format = 'true_false', 'True', ((f + n * n) % 100)::VARCHAR) AS answer,
    if(format = 'open', 2::DOUBLE, NULL) AS tolerance,
    to_json({operation: 'value', points: [{
        graphic_id: graphic_id, panel: 0, series: 'Adam', x: n, y: (f + n * n) % 100, box: [95 + 50 * n, 395, 105 + 50 * n, 405]
    }]})::VARCHAR AS evidence,
    if(origin = 'computed', '[]', '[{"name":"agrees_with_reading","passed":null,"detail":null}]') AS checks
FROM each_figure, range(getvariable('each')) t(n);
