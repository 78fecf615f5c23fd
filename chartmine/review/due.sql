-- What people should look at next. Given: the tables `held(subject)` and `chosen(question_id, rank)`, and variables.
CREATE TEMP TABLE due_votes AS
SELECT question_id, list(reviewer) AS heard,
    list({reviewer: reviewer, verdict: verdict, reason: reason, note: note, made: edit -> '$.question'} ORDER BY decided_at) AS votes,
    bool_or(purpose = 'adjudication') AS adjudicated, bool_or(verdict <> 'accept') AS faulted
FROM review.standing WHERE verdict IN ('accept', 'reject', 'edit') GROUP BY question_id;

CREATE TEMP TABLE due_figures AS
SELECT f.figure_id, f.unsure, f.image_path IS NOT NULL AND NOT coalesce(r.rejected, false) AS shown,
    coalesce(r.rejected OR r.reading_rejected OR r.kind NOT IN ('data_chart', 'flowchart'), false) AS faulted,
    f.figure_id IN (
        SELECT figure_id FROM won.graphics JOIN won.readings USING (graphic_id) WHERE partial
    ) AS partial,
    md5_number_lower(getvariable('seed') || ':' || f.figure_id) AS lot
FROM figures f LEFT JOIN review.figures r USING (figure_id)
WHERE f.paper_id NOT IN (SELECT paper_id FROM papers WHERE withdrawn)
    AND (getvariable('selected') OR f.paper_id NOT IN (FROM review.set_apart));

CREATE TEMP TABLE due_questions AS
SELECT question_id, figure_id, template, review_state, origin = 'computed' OR variant_id IS NOT NULL AS from_reading,
    origin <> 'computed' AS written,
    CASE WHEN origin <> 'computed' THEN len(list_filter((checks ->> '$[*].passed'), lambda p: p IS DISTINCT FROM 'true'))
        ELSE 0 END AS weak_checks
FROM review.questions;

-- `lane` orders the queue: disputes are for leads, and the rest come as spot checks, second opinions, and first ones.
CREATE TEMP TABLE due AS
WITH templates AS (
    -- One rejection does not move a whole template to the front, and a few count as if five more had been accepted.
    SELECT template, count_if(faulted) / (count(*) + 5) AS fault_rate
    FROM due_questions JOIN due_votes USING (question_id) WHERE NOT written GROUP BY template
    HAVING count_if(faulted) > 1
), sampled AS (
    SELECT DISTINCT unnest(question_ids) AS question_id FROM spot_checks
), judged AS (
    SELECT q.*, v.heard, f.unsure, f.partial AND from_reading AS partial, f.lot, c.rank,
        coalesce(t.fault_rate, 0) AS fault_rate,
        f.lot % 10000 < getvariable('double_share') * 10000 AS doubled,
        NOT getvariable('selected') OR c.question_id IS NOT NULL AS in_scope,
        CASE WHEN review_state = 'disputed' THEN if(len(v.heard) > 1, 0, NULL)
            WHEN review_state IN ('unreviewed', 'spot_checked') AND s.question_id IS NOT NULL THEN 1
            -- A rejection has left the selection, yet agreement would look too good if only acceptances were seen twice.
            WHEN len(v.heard) = 1 AND doubled AND NOT v.adjudicated
                AND if(review_state = 'reviewed', in_scope, NOT f.faulted) THEN 2
            WHEN review_state = 'unreviewed' AND in_scope THEN 3 END AS lane
    FROM due_questions q JOIN due_figures f USING (figure_id)
    LEFT JOIN due_votes v USING (question_id) LEFT JOIN sampled s USING (question_id) LEFT JOIN chosen c USING (question_id)
    LEFT JOIN templates t ON t.template = q.template
)
SELECT question_id AS subject, figure_id, lane, if(lane IN (1, 3) AND doubled, 2, 1) AS wanted,
    if(lane = 2, heard[1], NULL) AS heard, from_reading, rank, lot,
    written, weak_checks > 0 AS weak, partial, unsure, fault_rate >= 0.1 AS faulty,
    if(written, 3 + weak_checks, 0) + if(unsure, 3, 0) + if(partial, 1, 0) + if(fault_rate >= 0.1, 10 * fault_rate, 0) AS doubt
FROM judged WHERE lane IS NOT NULL
UNION ALL
SELECT figure_id, figure_id, 3, 1, NULL, false, NULL, lot, false, false, false, true, false, 0.5
FROM due_figures WHERE unsure AND shown AND NOT getvariable('selected') AND figure_id NOT IN (SELECT figure_id FROM due_questions);

-- Only the head of each lane goes to the desk, in piles of one figure each. Second opinions are cut for each first
-- reviewer apart, or one reviewer's could fill the lane and leave that reviewer with none.
CREATE TEMP TABLE due_head AS
WITH taken AS (
    SELECT subject, list(reviewer) AS holders FROM due_claims WHERE holds GROUP BY subject
), free AS (
    SELECT due.* FROM due LEFT JOIN taken USING (subject)
    WHERE holders IS NULL OR len(list_filter(holders, lambda name: name IS DISTINCT FROM heard)) < wanted
        OR subject IN (FROM held)
), piles AS (
    SELECT lane, figure_id, min(heard) AS first, count(*) AS size, bool_or(subject IN (FROM held)) AS is_held,
        (-max(doubt), min(rank), min(lot), figure_id) AS turn
    FROM free GROUP BY lane, figure_id
), head AS (
    SELECT lane, figure_id, row_number() OVER (ORDER BY lane, turn) AS pile FROM piles
    QUALIFY is_held OR sum(size) OVER (PARTITION BY lane, first ORDER BY turn) - size
        < getvariable('window') / if(lane = 2, 10, 1)
)
SELECT free.*, pile, row_number() OVER (ORDER BY pile, doubt DESC, rank, subject) AS place
FROM free JOIN head USING (lane, figure_id);
