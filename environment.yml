# For Windows, or wherever system libraries cannot be installed. From this folder:
#   conda env create -f environment.yml
#   conda activate stagewise
name: stagewise
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  # The libraries that WeasyPrint loads, and a font for them to fall back on.
  - fontconfig
  - fonts-conda-forge
  - glib
  - harfbuzz
  - pango
  - pip
  - pip:
      - .
