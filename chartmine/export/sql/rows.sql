-- The columns that all rows have. `place` is their order.
CREATE TEMP VIEW shown AS
SELECT paper_id, figure_id, w.number AS figure_number, w.caption, w.context, f.kind, f.chart_types, split,
    p.version AS paper_version, p.title, p.authors, p.submitted, p.venue, p.year, p.license,
    nullif(getvariable('canary'), '') AS canary, f.image_path, f.position,
    list_position(['train', 'validation', 'test'], split) AS place
FROM x_figures f JOIN won.figures w USING (paper_id, figure_id) JOIN x_papers p USING (paper_id) JOIN placed USING (paper_id)
WHERE figure_id IN (SELECT figure_id FROM kept);

CREATE TEMP MACRO picture(path) AS {'bytes': NULL, 'path': split_part(path, '/', -1)};
CREATE TEMP MACRO digest(path) AS split_part(split_part(path, '/', -1), '.', 1);
