"""Exams: seeded draws from a version, frozen as a packet to hand out and keys that stay in the lake."""

from chartmine.evaluation.exams.packet import POINTS, Item
from chartmine.evaluation.exams.register import Blueprint, Exam, exams, find_exam, open_exam, packet_files

__all__ = ["POINTS", "Blueprint", "Exam", "Item", "exams", "find_exam", "open_exam", "packet_files"]
