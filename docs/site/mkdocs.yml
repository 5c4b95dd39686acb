# MkDocs refuses a configuration that lies directly among its pages, hence this folder.
site_name: puntobanco
site_description: A fast, exact and reproducible baccarat (punto banco) engine
docs_dir: ..
site_dir: ../../build/site
exclude_docs: /site/*
use_directory_urls: false # so that the built pages also open as files
strict: true

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

hooks: [hooks.py]

theme:
  name: readthedocs
  highlightjs: false # it would come from another host
  navigation_depth: 3
extra_css: [style.css]

markdown_extensions:
  - tables
  - pymdownx.highlight: { noclasses: true }
  - pymdownx.superfences
  - toc: { permalink: true }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [../../src]
          options:
            allow_inspection: false # the sources are read, so the core need not be compiled
            docstring_style: google
            docstring_section_style: list
            filters: ["!^_"]
            heading_level: 3
            inherited_members: true
            line_length: 88
            members_order: source
            merge_init_into_class: true # pages turn it off for results, which users do not make
            separate_signature: true
            show_attribute_values: false
            show_bases: false
            show_labels: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            signature_crossrefs: true

nav:
  - Start here:
      - A ten-minute tour: index.md
      - Installing, speed and limits: about.md
      - glossary.md
      - changelog.md
  - Guides:
      - Player: player.md
      - Game mathematician: mathematician.md
      - Test lab: lab.md
      - Casino analyst: casino.md
      - Researcher: researcher.md
      - Game developer: developer.md
      - recipes.md
  - Reference:
      - rules.md
      - bets.md
      - known.md
      - simulation.md
      - measure.md
      - counting.md
      - systems.md
      - table.md
      - export.md
      - audit.md
      - long-runs.md
      - command.md
      - formats.md
      - stream.md
  - Python API:
      - Overview: api/index.md
      - api/game.md
      - api/odds.md
      - api/simulation.md
      - api/counting.md
      - api/systems.md
      - api/table.md
      - api/logs.md
      - api/typing.md
  - The project:
      - performance.md
      - verification.md
      - architecture.md
