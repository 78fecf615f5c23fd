"""SCI-CQA's automated annotation loop: an annotator and a scorer are fine-tuned, and then label in rounds."""
