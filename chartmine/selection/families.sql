-- What is drawn is a family: a question with its twins. Twins leave with the question on the authors' own figure.
CREATE OR REPLACE TEMP TABLE select_families AS
SELECT family_id, min(figure_id) AS figure_id, min(paper_id) AS paper_id, min(format) AS format, min(missed) AS missed,
    bool_or(review_state = 'reviewed') AS reviewed
FROM select_members
WHERE live AND (NOT twin OR family_id NOT IN (SELECT family_id FROM select_members WHERE NOT twin))
GROUP BY family_id;

-- Those that match, each with its turn: what was drawn before, then what has been reviewed since, then by lot.
CREATE OR REPLACE TEMP TABLE select_queue AS
WITH drawn AS (
    SELECT family_id, min((drawn_at, place)) AS drawn
    FROM (
        SELECT drawn_at, unnest(family_ids) AS family_id, generate_subscripts(family_ids, 1) AS place
        FROM stored.draws WHERE sample_id = getvariable('sample_id')
    ) GROUP BY family_id
), decided AS (
    SELECT m.family_id, min(s.decided_at) AS decided_at
    FROM review.standing s JOIN select_members m ON m.question_id = coalesce(s.made_id, s.question_id)
    WHERE m.review_state = 'reviewed' AND s.decided_at > getvariable('made_at') GROUP BY m.family_id
)
SELECT f.* EXCLUDE (missed), drawn IS NOT NULL AS held,
    row_number() OVER (ORDER BY drawn, decided_at, md5_number_lower(getvariable('seed') || ':' || family_id), family_id) AS turn
FROM select_families f LEFT JOIN drawn USING (family_id) LEFT JOIN decided USING (family_id)
WHERE missed = 0;

CREATE OR REPLACE TEMP TABLE select_taken AS FROM select_queue LIMIT 0;
