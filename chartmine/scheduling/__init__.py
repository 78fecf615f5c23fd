"""What Airflow runs. Only `tasks`, `declared` and `alerts` import it: the rest is plain functions."""
