version: v2
plugins:
  - local: [go, tool, protoc-gen-go]
    out: .
    opt: [paths=source_relative]
  - local: [go, tool, protoc-gen-connect-go]
    out: .
    # "simple" gives clients and handlers the same methods, so a local run can join them directly.
    opt: [paths=source_relative, package_suffix, simple]
