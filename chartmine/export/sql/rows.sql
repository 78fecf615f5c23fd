-- Papers in their order, cut into parts that are each sorted in memory.
CREATE TEMP TABLE parts AS
SELECT paper_id, split, row_number() OVER in_order AS place, (sum(size) OVER in_order // getvariable('part_rows'))::INTEGER AS part
FROM (SELECT paper_id, count(*) AS size FROM kept GROUP BY paper_id) JOIN placed USING (paper_id)
WINDOW in_order AS (ORDER BY list_position(['train', 'validation', 'test'], split), paper_id);

CREATE TEMP TABLE x_kept AS SELECT kept.*, part FROM kept JOIN parts USING (paper_id);
CREATE TEMP TABLE x_words AS
SELECT figure_id, number, caption, context, part FROM won.figures JOIN parts USING (paper_id)
WHERE figure_id IN (SELECT figure_id FROM x_kept);

-- The columns that all rows have, for the part in hand.
CREATE TEMP VIEW shown AS
SELECT paper_id, figure_id, w.number AS figure_number, w.caption, w.context, f.kind, f.chart_types, split,
    p.version AS paper_version, p.title, p.authors, p.submitted, p.venue, p.year, p.license,
    nullif(getvariable('canary'), '') AS canary, f.image_path, f.position, place
FROM x_words w JOIN x_figures f USING (figure_id) JOIN x_papers p USING (paper_id) JOIN parts USING (paper_id)
WHERE w.part = getvariable('part');

CREATE TEMP MACRO picture(path) AS {'bytes': NULL, 'path': split_part(path, '/', -1)};
CREATE TEMP MACRO digest(path) AS split_part(split_part(path, '/', -1), '.', 1);
