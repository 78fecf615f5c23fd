-- A crawl only appends. These views show the last word on each version, paper and query.

CREATE SCHEMA crawl;
CREATE VIEW crawl.versions AS
SELECT * EXCLUDE (attempt_id) FROM stored.downloads
QUALIFY row_number() OVER (
    PARTITION BY paper_id, version ORDER BY generation DESC, state = 'fetched' DESC, tried_at DESC, attempt_id
) = 1;

-- A venue holds for all versions, and outlives a row from a crawl that ran beside the one that found it.
CREATE VIEW downloads AS
SELECT d.* EXCLUDE (generation, withdrawn, hidden) REPLACE (v.venue AS venue, v.year AS year)
FROM crawl.versions d LEFT JOIN (
    SELECT paper_id, unnest(arg_max({venue: venue, year: year}, (generation, attempt_id)))
    FROM stored.downloads WHERE venue IS NOT NULL GROUP BY paper_id
) v USING (paper_id)
QUALIFY row_number() OVER (PARTITION BY paper_id ORDER BY version DESC NULLS LAST) = 1;

CREATE VIEW watermarks AS
SELECT * EXCLUDE (attempt_id) FROM stored.watermarks
QUALIFY row_number() OVER (PARTITION BY query ORDER BY recorded_at DESC, attempt_id) = 1;

CREATE VIEW crawl.descriptions AS
SELECT * EXCLUDE (attempt_id) FROM stored.descriptions
QUALIFY row_number() OVER (PARTITION BY paper_id, version ORDER BY generation DESC, attempt_id) = 1;
