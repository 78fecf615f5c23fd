CREATE TEMP TABLE x_graphics AS
SELECT graphic_id, g.figure_id, position, g.kind, chart_types, image_path, subcaption, overlaid, reading::VARCHAR AS reading, part
FROM graphics g JOIN x_kept ON id = graphic_id;
