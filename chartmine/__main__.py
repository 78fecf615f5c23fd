from chartmine.cli import main

main(prog_name="chartmine")
