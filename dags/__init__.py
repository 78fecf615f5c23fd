"""Airflow DAGs. They only schedule: each task is one call into chartmine."""
