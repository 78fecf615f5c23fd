SELECT s.* REPLACE (g.kind AS kind, g.chart_types AS chart_types), picture(g.image_path) AS image,
    digest(g.image_path) AS image_sha256, false AS altered, graphic_id, g.subcaption, g.reading,
    NOT g.overlaid AS complete, NULL AS "table", NULL AS boxes
FROM x_graphics g JOIN shown s USING (figure_id) WHERE g.part = getvariable('part')
ORDER BY place, s.paper_id, s.position, figure_id, g.position
