"""Airflow's pools. Each starts with one slot."""

ARXIV = "chartmine_arxiv"
CPU = "chartmine_cpu"
MODELS = "chartmine_models"

DESCRIPTIONS = {
    ARXIV: "Crawls. Keep one slot: it is what holds arXiv's rate across machines.",
    CPU: "Stages that use every core of a machine. Give it a slot for each worker machine.",
    MODELS: "Stages that ask a model. With more than one slot, a run can pass its budget.",
}
