task: "$task"
dataset_path: parquet
dataset_kwargs:
  data_files:
    $split: $files
test_split: $split
output_type: generate_until
doc_to_visual: !function $module.doc_to_visual
doc_to_text: !function $module.doc_to_text
doc_to_target: !function $module.doc_to_target
process_results: !function $module.process_results
generation_kwargs:
  # With no `until`, a reply would be cut at its first blank line, before its answer.
  until: []
  max_new_tokens: 1024
  temperature: 0
  do_sample: false
metric_list:
$metrics
metadata:
  version: 1
