from slantwise.cli import main

main(prog_name="slantwise")
