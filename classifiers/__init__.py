"""A graphic's kind, from a pretrained image encoder and a linear head. Internal to chartmine."""
