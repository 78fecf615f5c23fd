-- Take families in turn, within what is left of the caps. A figure lies in one paper, so its cap can go first.
-- When a rejection is undone there is one too many, and a reviewed one is the last to go.
INSERT INTO select_taken
WITH by_figure AS (
    SELECT q.* FROM select_queue q
    LEFT JOIN (SELECT figure_id, count(*) AS used FROM select_taken GROUP BY ALL) USING (figure_id)
    WHERE held = $held AND format = coalesce($format, format)
    QUALIFY row_number() OVER (PARTITION BY figure_id ORDER BY NOT (held AND reviewed), turn) + coalesce(used, 0) <= $per_figure
)
SELECT q.* FROM by_figure q
LEFT JOIN (SELECT paper_id, count(*) AS used FROM select_taken GROUP BY ALL) USING (paper_id)
QUALIFY row_number() OVER (PARTITION BY paper_id ORDER BY NOT (held AND reviewed), turn) + coalesce(used, 0) <= $per_paper
ORDER BY NOT (held AND reviewed), turn LIMIT $room;
