"""A graphic's kind and chart types, from a pretrained image encoder and a linear head. Internal to chartmine."""
