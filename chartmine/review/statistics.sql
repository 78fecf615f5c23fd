-- Decisions that were not taken back, with those of voided reviewers and with checks.
CREATE TEMP TABLE kept AS
SELECT *, reviewer IN (SELECT subject FROM rulings WHERE ruling = 'void_reviewer') AS voided FROM reviews r
WHERE verdict NOT IN ('undo', 'skip') AND NOT EXISTS (FROM reviews later WHERE later.supersedes = r.review_id);

CREATE TEMP TABLE votes AS
SELECT question_id, reviewer, verdict, reason FROM review.standing
WHERE verdict IN ('accept', 'reject', 'edit') AND purpose <> 'adjudication';

CREATE TEMP TABLE states AS
SELECT question_id, origin, template, review_state FROM questions JOIN review_states USING (question_id);

-- A reviewer's first answer to a question, given before any sight of its key. Faulted keys say nothing of the reviewer.
CREATE TEMP TABLE responses AS
SELECT DISTINCT ON (reviewer, question_id) reviewer, question_id, response
FROM (FROM reviews QUALIFY decided_at = min(decided_at) OVER (PARTITION BY reviewer, question_id))
JOIN states USING (question_id)
WHERE response IS NOT NULL AND review_state NOT IN ('rejected', 'replaced', 'disputed')
    AND reviewer NOT IN (SELECT subject FROM rulings WHERE ruling = 'void_reviewer')
ORDER BY reviewer, question_id, review_id;
