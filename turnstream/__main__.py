from turnstream.cli import main

main(prog_name="turnstream")
