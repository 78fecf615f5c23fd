-- What people's decisions come to.
CREATE SCHEMA review;

CREATE VIEW reviews AS
SELECT DISTINCT ON (review_id) * EXCLUDE (attempt_id) REPLACE (edit::JSON AS edit)
FROM stored.reviews ORDER BY review_id, decided_at;

CREATE VIEW rulings AS
SELECT * EXCLUDE (attempt_id, in_force) FROM stored.rulings
QUALIFY row_number() OVER (PARTITION BY ruling, subject ORDER BY decided_at DESC, in_force) = 1 AND in_force;

-- The batches that are out now.
CREATE VIEW leases AS
SELECT * EXCLUDE (attempt_id) FROM stored.leases
QUALIFY row_number() OVER (PARTITION BY batch_id ORDER BY logged_at DESC) = 1
    AND len(subjects) > 0 AND expires_at > now();

CREATE VIEW spot_checks AS
SELECT DISTINCT ON (template) * EXCLUDE (attempt_id) FROM stored.spot_checks ORDER BY template, drawn_at DESC;

-- The decisions that count. On a question that is each reviewer's newest, with an adjudication apart from the rest.
CREATE VIEW review.standing AS
SELECT *, edit ->> '$.question.question_id' AS made_id FROM reviews r
WHERE verdict NOT IN ('undo', 'skip') AND purpose <> 'check'
    AND NOT EXISTS (FROM reviews later WHERE later.supersedes = r.review_id)
    AND reviewer NOT IN (SELECT subject FROM rulings WHERE ruling = 'void_reviewer')
QUALIFY row_number() OVER (
    PARTITION BY reviewer, figure_id, question_id, purpose = 'adjudication',
        if(question_id IS NULL OR verdict = 'write', verdict, NULL)
    ORDER BY decided_at DESC, review_id
) = 1;

-- The newest adjudication settles a question. Without one its reviewers must agree, down to the edit.
CREATE VIEW review.outcomes AS
WITH heard AS (
    FROM review.standing WHERE verdict IN ('accept', 'reject', 'edit')
    QUALIFY rank() OVER (
        PARTITION BY question_id ORDER BY if(purpose = 'adjudication', decided_at, NULL) DESC NULLS LAST
    ) = 1
)
SELECT question_id,
    CASE WHEN count(DISTINCT (verdict, made_id)) > 1 THEN 'disputed'
        WHEN min(verdict) = 'accept' THEN 'reviewed' WHEN min(verdict) = 'edit' THEN 'replaced'
        ELSE 'rejected' END AS state,
    min(made_id) AS made_id
FROM heard GROUP BY question_id;

-- Questions that reviewers made. An edit counts as reviewed once it has replaced its parent.
CREATE VIEW review.made AS
SELECT DISTINCT ON (s.made_id) s.made_id AS question_id, s.edit -> '$.question' AS question,
    if(s.verdict = 'edit', s.question_id, NULL) AS parent_id,
    CASE WHEN s.verdict = 'write' OR o.state = 'replaced' AND o.made_id = s.made_id THEN 'reviewed'
        WHEN o.state = 'disputed' THEN 'disputed' ELSE 'rejected' END AS state
FROM review.standing s LEFT JOIN review.outcomes o USING (question_id)
WHERE s.made_id IS NOT NULL
ORDER BY s.made_id, list_position(['reviewed', 'disputed', 'rejected'], state), s.review_id;

CREATE VIEW review.figures AS
SELECT figure_id,
    bool_or(verdict = 'reject_figure') AS rejected,
    bool_or(verdict = 'reject_reading') AS reading_rejected,
    arg_max(edit ->> '$.kind', (decided_at, review_id)) AS kind,
    arg_max((edit -> '$.chart_types')::VARCHAR[], (decided_at, review_id)) AS chart_types
FROM review.standing WHERE question_id IS NULL GROUP BY figure_id;
