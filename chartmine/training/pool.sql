-- A paper is held out if any set of splits tests on it, if this set validates on it, or if the exam has it.
CREATE TEMP TABLE held_out AS
SELECT paper_id FROM splits WHERE split = 'test' OR split <> 'train' AND split_set = getvariable('split_set')
UNION SELECT paper_id FROM examined;

CREATE TEMP TABLE pictures AS
SELECT DISTINCT figure_id, paper_id, phash, image_path FROM stored.graphics WHERE image_path IS NOT NULL;
CREATE TEMP TABLE held_pictures AS FROM pictures SEMI JOIN held_out USING (paper_id);

CREATE TEMP TABLE charts AS
SELECT figure_id, paper_id, kind, image_path FROM x_figures
WHERE kind IN ('data_chart', 'flowchart') AND image_path IS NOT NULL
    AND paper_id IN (SELECT paper_id FROM x_papers)
    AND figure_id NOT IN (SELECT figure_id FROM review.figures WHERE rejected);

-- The figures that may be trained on. One that a held-out paper shows too is not among them.
CREATE TEMP TABLE pool AS
FROM charts
WHERE paper_id IN (SELECT paper_id FROM splits WHERE split = 'train' AND split_set = getvariable('split_set'))
    AND paper_id NOT IN (FROM held_out)
    AND figure_id NOT IN (
        SELECT figure_id FROM pictures
        WHERE phash IN (SELECT phash FROM near('pictures', 'held_pictures'))
            OR image_path IN (SELECT image_path FROM held_pictures)
    );

CREATE TEMP VIEW unplaced AS
SELECT DISTINCT paper_id FROM charts
WHERE paper_id NOT IN (SELECT paper_id FROM splits WHERE split_set = getvariable('split_set'))
    AND paper_id NOT IN (FROM review.set_apart);

CREATE TEMP TABLE pool_states AS FROM review_states WHERE review_state NOT IN ('unreviewed', 'spot_checked');
CREATE TEMP VIEW faulted AS SELECT question_id FROM pool_states WHERE review_state <> 'reviewed';

-- Only those that were judged or reviewed, since DISTINCT ON holds every row in memory.
CREATE TEMP VIEW pool_questions AS
SELECT DISTINCT ON (question_id) * REPLACE (NULL AS evidence, NULL AS checks)
FROM questions SEMI JOIN pool USING (figure_id)
WHERE variant_id IS NULL
    AND question_id IN (SELECT question_id FROM judgements UNION SELECT question_id FROM pool_states)
ORDER BY question_id, origin;

-- People outrank the newest model, as in a report.
CREATE TEMP VIEW judged AS
SELECT question_id, answer, response,
    coalesce(avg(points) FILTER (person), arg_max(points, judged_at)) AS points
FROM judgements WHERE points IS NOT NULL GROUP BY ALL;

-- What reviewers made of a question with its key. An edit faults the old key only if nothing else changed.
-- A question that repeats another, or needs no figure, may well have the right key.
CREATE TEMP VIEW reviewed AS
SELECT q.question_id, s.review_state = 'reviewed' AS sound
FROM pool_questions q JOIN pool_states s USING (question_id)
LEFT JOIN review.outcomes o USING (question_id)
LEFT JOIN pool_questions heir ON heir.question_id = o.made_id
WHERE s.review_state = 'reviewed'
    OR o.state = 'rejected' AND q.question_id IN (
        SELECT question_id FROM review.standing
        WHERE verdict = 'reject' AND reason NOT IN ('duplicate', 'no_figure_needed')
    )
    OR o.state = 'replaced' AND heir.question = q.question AND heir.options = q.options AND heir.answer <> q.answer;
