-- Counts that need no join come from the winning rows themselves, which spares reading the JSON columns.
WITH f AS MATERIALIZED (SELECT kind, image_path FROM figures),
q AS MATERIALIZED (
    SELECT format, review_state, count(*) AS n, count(variant_id) AS on_twins FROM review.questions GROUP BY ALL
),
d AS MATERIALIZED (SELECT paper_id, version, state FROM downloads),
c AS MATERIALIZED (SELECT cost, input_tokens, output_tokens FROM calls),
g AS MATERIALIZED (SELECT graphic_id, vector_path FROM won.graphics)
SELECT {
    papers: (SELECT count(*) FROM papers),
    papers_failed: (SELECT count(*) FROM units WHERE stage = 'extract' AND failed),
    papers_waiting: (
        SELECT count(*) FROM d LEFT JOIN won.papers p USING (paper_id)
        WHERE state = 'fetched' AND (p.paper_id IS NULL OR d.version > coalesce(p.version, 0))
    ),
    downloads: (
        SELECT map_from_entries(coalesce(list((state, n) ORDER BY n DESC, state), []))
        FROM (SELECT state, count(*) AS n FROM d GROUP BY ALL)
    ),
    figures: (SELECT count(*) FROM f),
    figures_rendered: (SELECT count(image_path) FROM f),
    graphics: (SELECT count(*) FROM g),
    graphics_vector: (SELECT count(vector_path) FROM g),
    graphics_read: (SELECT count(kind) FROM won.readings JOIN g USING (graphic_id)),
    questions: (SELECT coalesce(sum(n), 0) FROM q),
    figures_by_kind: (
        SELECT map_from_entries(coalesce(list((kind, n) ORDER BY n DESC, kind), []))
        FROM (SELECT kind, count(*) AS n FROM f WHERE kind IS NOT NULL GROUP BY ALL)
    ),
    questions_by_format: (
        SELECT map_from_entries(coalesce(list((format, n) ORDER BY n DESC, format), []))
        FROM (SELECT format, sum(n) AS n FROM q GROUP BY ALL)
    ),
    questions_by_state: (
        SELECT map_from_entries(coalesce(list((review_state, n) ORDER BY n DESC, review_state), []))
        FROM (SELECT review_state, sum(n) AS n FROM q GROUP BY ALL)
    ),
    twins: (
        SELECT map_from_entries(coalesce(list((edit, n) ORDER BY n DESC, edit), []))
        FROM (SELECT edit, count(*) AS n FROM variants GROUP BY ALL)
    ),
    twin_questions: (SELECT coalesce(sum(on_twins), 0) FROM q),
    decisions: (SELECT count(*) FROM review.standing),
    batches_out: (SELECT count(*) FROM leases),
    failures: (
        SELECT coalesce(list(t ORDER BY count DESC, stage, cause), [])
        FROM (SELECT stage, cause, count(*) AS count FROM failures GROUP BY ALL) t
    ),
    abstentions: (
        SELECT coalesce(list(t ORDER BY count DESC, stage, cause), [])
        FROM (SELECT stage, reason AS cause, count(*) AS count FROM abstentions GROUP BY ALL) t
    ),
    spend: (SELECT coalesce(sum(cost), 0) FROM c),
    calls: (SELECT count(*) FROM c),
    calls_unpriced: (SELECT count(*) - count(cost) FROM c),
    input_tokens: (SELECT coalesce(sum(input_tokens), 0) FROM c),
    output_tokens: (SELECT coalesce(sum(output_tokens), 0) FROM c),
    rejections: (
        SELECT coalesce(list(t ORDER BY count DESC, cause), [])
        FROM (SELECT 'write' AS stage, cause, count(*) AS count FROM rejected_questions GROUP BY ALL) t
    )
}
