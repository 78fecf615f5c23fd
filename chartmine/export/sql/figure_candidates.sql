CREATE TEMP VIEW standing_figures AS
FROM x_figures SEMI JOIN wanted USING (figure_id) SEMI JOIN x_papers USING (paper_id)
WHERE image_path IS NOT NULL AND figure_id NOT IN (SELECT figure_id FROM review.figures WHERE rejected);

CREATE TEMP VIEW candidate_triplets AS SELECT figure_id AS id, figure_id, paper_id, kind FROM standing_figures;

CREATE TEMP VIEW candidate_tables AS
SELECT graphic_id AS id, figure_id, f.paper_id, f.kind
FROM won.graphics g JOIN won.readings r USING (graphic_id) JOIN standing_figures f USING (figure_id)
WHERE g.image_path IS NOT NULL AND (r.reading ->> '$.status') <> 'abstained' AND (r.reading ->> '$.size') IS NOT NULL
    AND (len(r.reading ->> '$.panels[*].series[*].mark') > 0 OR len(r.reading ->> '$.graph.edges[*].from') > 0)
    AND figure_id NOT IN (
        SELECT figure_id FROM review.figures WHERE reading_rejected OR kind NOT IN ('data_chart', 'flowchart')
    );
