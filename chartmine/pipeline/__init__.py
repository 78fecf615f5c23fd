"""The main job. The command line and the Airflow tasks run the same code."""
