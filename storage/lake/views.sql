-- The tables that users see. `stored.NAME` holds every attempt; `won.NAME` only the rows of winning ones.

CREATE VIEW units AS FROM won.units;
CREATE VIEW runs AS SELECT * EXCLUDE (attempt_id)
    REPLACE (settings::JSON AS settings, versions::JSON AS versions, counts::JSON AS counts)
FROM stored.runs;
CREATE VIEW papers AS FROM won.papers;

CREATE VIEW graphics AS
SELECT g.* REPLACE (g.view::JSON AS view),
    coalesce(r.kind, c.kind) AS kind,
    CASE WHEN r.kind IS NOT NULL THEN 'reading' WHEN c.kind IS NOT NULL THEN 'classifier' END AS kind_from,
    CASE WHEN r.kind IS NOT NULL THEN 1 ELSE c.confidence END AS confidence,
    CASE WHEN r.kind IS NOT NULL THEN r.chart_types ELSE coalesce(c.chart_types, []) END AS chart_types,
    r.reading::JSON AS reading
FROM won.graphics g
LEFT JOIN won.classifications c USING (graphic_id)
LEFT JOIN won.readings r USING (graphic_id);

-- A figure takes the kind of the graphics that were read, else the kind that covers most of its image.
CREATE VIEW figures AS
WITH by_kind AS (
    SELECT figure_id, kind,
        bool_or(kind_from = 'reading') AS was_read,
        sum((box[3] - box[1]) * (box[4] - box[2])) AS area,
        flatten(list(chart_types)) AS chart_types
    FROM graphics WHERE kind IS NOT NULL GROUP BY figure_id, kind
), by_figure AS (
    SELECT figure_id,
        arg_max(kind, (was_read, area, kind)) AS kind,
        list_sort(list_distinct(flatten(list(chart_types)))) AS chart_types
    FROM by_kind GROUP BY figure_id
)
SELECT f.*, k.kind, coalesce(k.chart_types, []) AS chart_types
FROM won.figures f LEFT JOIN by_figure k USING (figure_id);

-- When a paper is extracted again, later stages may lag. What they said of figures that are gone is left out.
CREATE VIEW questions AS
SELECT * REPLACE (evidence::JSON AS evidence, checks::JSON AS checks)
FROM won.questions WHERE figure_id IN (SELECT figure_id FROM won.figures);
CREATE VIEW abstentions AS
FROM won.abstentions WHERE figure_id IN (SELECT figure_id FROM won.figures);
CREATE VIEW failures AS
FROM won.failures WHERE figure_id IS NULL OR figure_id IN (SELECT figure_id FROM won.figures);
