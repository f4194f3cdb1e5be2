from fourfold.cli import run

run()
