CREATE VIEW evaluations AS
SELECT DISTINCT ON (evaluation_id) * EXCLUDE (attempt_id) REPLACE (profile::JSON AS profile, condition::JSON AS condition)
FROM stored.evaluations ORDER BY evaluation_id, logged_at DESC, attempt_id;

-- An answer is never given again, so if two runs both store one, the first holds.
CREATE VIEW answers AS
SELECT DISTINCT ON (evaluation_id, question_id, rotation, "repeat") * EXCLUDE (attempt_id)
FROM stored.answers ORDER BY evaluation_id, question_id, rotation, "repeat", answered_at, attempt_id;
