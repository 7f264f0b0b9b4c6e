version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    misspell:
      ignore-rules: [analyse, analyses]
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports go one way. Each layer lists the packages of this module that it may import; tests are free.
    depguard:
      rules:
        core:
          files: ["**/pkg/graph/*.go", "**/pkg/random/*.go", "**/pkg/internal/sparse/*.go", "**/pkg/internal/notation/*.go", "**/pkg/measure/*.go", "**/pkg/blocks/*.go", "**/pkg/internal/mdl/*.go", "**/pkg/internal/vem/*.go", "**/pkg/model/**.go", "**/pkg/shard/*.go", "**/pkg/gof/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: os, desc: the core knows no files}
            - {pkg: io/fs, desc: the core knows no files}
            - {pkg: net, desc: the core knows no sockets}
            - {pkg: google.golang.org, desc: the core knows no protobuf or gRPC}
            - {pkg: math/rand, desc: randomness comes from pkg/random}
        graph:
          files: ["**/pkg/graph/*.go", "**/pkg/random/*.go", "**/pkg/internal/sparse/*.go", "**/pkg/internal/notation/*.go", "!$test"]
          list-mode: lax
          deny: &module [{pkg: github.com/graphspace/graphspace/, desc: imports go to earlier layers only}]
          allow:
            - github.com/graphspace/graphspace/pkg/graph$
            - github.com/graphspace/graphspace/pkg/random$
        measure:
          files: ["**/pkg/measure/*.go", "**/pkg/blocks/*.go", "**/pkg/internal/mdl/*.go", "**/pkg/internal/vem/*.go", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/graphspace/graphspace/pkg/graph$
            - github.com/graphspace/graphspace/pkg/random$
            - github.com/graphspace/graphspace/pkg/internal/sparse$
            - github.com/graphspace/graphspace/pkg/measure$
            - github.com/graphspace/graphspace/pkg/blocks$
            - github.com/graphspace/graphspace/pkg/internal/mdl$
            - github.com/graphspace/graphspace/pkg/internal/vem$
        model:
          files: ["**/pkg/model/**.go", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/graphspace/graphspace/pkg/graph$
            - github.com/graphspace/graphspace/pkg/random$
            - github.com/graphspace/graphspace/pkg/internal/sparse$
            - github.com/graphspace/graphspace/pkg/internal/notation$
            - github.com/graphspace/graphspace/pkg/measure$
            - github.com/graphspace/graphspace/pkg/blocks$
            - github.com/graphspace/graphspace/pkg/internal/vem$
            - github.com/graphspace/graphspace/pkg/model/
        shard:
          files: ["**/pkg/shard/*.go", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/graphspace/graphspace/pkg/graph$
            - github.com/graphspace/graphspace/pkg/random$
            - github.com/graphspace/graphspace/pkg/internal/sparse$
            - github.com/graphspace/graphspace/pkg/measure$
            - github.com/graphspace/graphspace/pkg/blocks$
            - github.com/graphspace/graphspace/pkg/model$
            - github.com/graphspace/graphspace/pkg/model/ensemble$
        gof:
          files: ["**/pkg/gof/*.go", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/graphspace/graphspace/pkg/graph$
            - github.com/graphspace/graphspace/pkg/random$
            - github.com/graphspace/graphspace/pkg/internal/sparse$
            - github.com/graphspace/graphspace/pkg/measure$
            - github.com/graphspace/graphspace/pkg/blocks$
            - github.com/graphspace/graphspace/pkg/model$
            - github.com/graphspace/graphspace/pkg/model/ensemble$
            - github.com/graphspace/graphspace/pkg/shard$
        wire:
          files: ["**/pkg/wire/*.go", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/graphspace/graphspace/pkg/graph$
            - github.com/graphspace/graphspace/pkg/random$
            - github.com/graphspace/graphspace/pkg/internal/sparse$
            - github.com/graphspace/graphspace/pkg/measure$
            - github.com/graphspace/graphspace/pkg/blocks$
            - github.com/graphspace/graphspace/pkg/model$
            - github.com/graphspace/graphspace/pkg/model/ensemble$
            - github.com/graphspace/graphspace/pkg/shard$
            - github.com/graphspace/graphspace/pkg/gof$
            - github.com/graphspace/graphspace/proto
        files:
          files: ["**/pkg/graphio/*.go", "**/pkg/modelio/*.go", "**/pkg/figure/*.go", "**/pkg/report/*.go", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/graphspace/graphspace/pkg/graph$
            - github.com/graphspace/graphspace/pkg/random$
            - github.com/graphspace/graphspace/pkg/internal/sparse$
            - github.com/graphspace/graphspace/pkg/internal/notation$
            - github.com/graphspace/graphspace/pkg/measure$
            - github.com/graphspace/graphspace/pkg/blocks$
            - github.com/graphspace/graphspace/pkg/model$
            - github.com/graphspace/graphspace/pkg/model/ensemble$
            - github.com/graphspace/graphspace/pkg/shard$
            - github.com/graphspace/graphspace/pkg/gof$
            - github.com/graphspace/graphspace/proto
            - github.com/graphspace/graphspace/pkg/wire$
            - github.com/graphspace/graphspace/pkg/figure$
        membership:
          files: ["**/pkg/cluster/*.go", "**/pkg/jobdir/*.go", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/graphspace/graphspace/pkg/graph$
            - github.com/graphspace/graphspace/pkg/random$
            - github.com/graphspace/graphspace/pkg/internal/sparse$
            - github.com/graphspace/graphspace/pkg/measure$
            - github.com/graphspace/graphspace/pkg/blocks$
            - github.com/graphspace/graphspace/pkg/model$
            - github.com/graphspace/graphspace/pkg/model/ensemble$
            - github.com/graphspace/graphspace/pkg/shard$
            - github.com/graphspace/graphspace/pkg/gof$
            - github.com/graphspace/graphspace/proto
            - github.com/graphspace/graphspace/pkg/wire$
            - github.com/graphspace/graphspace/pkg/graphio$
            - github.com/graphspace/graphspace/pkg/report$
        services:
          files: ["**/coordinator/*.go", "**/worker/*.go", "**/pkg/client/*.go", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/graphspace/graphspace/pkg/graph$
            - github.com/graphspace/graphspace/pkg/random$
            - github.com/graphspace/graphspace/pkg/internal/sparse$
            - github.com/graphspace/graphspace/pkg/measure$
            - github.com/graphspace/graphspace/pkg/blocks$
            - github.com/graphspace/graphspace/pkg/model$
            - github.com/graphspace/graphspace/pkg/model/ensemble$
            - github.com/graphspace/graphspace/pkg/shard$
            - github.com/graphspace/graphspace/pkg/gof$
            - github.com/graphspace/graphspace/proto
            - github.com/graphspace/graphspace/pkg/wire$
            - github.com/graphspace/graphspace/pkg/graphio$
            - github.com/graphspace/graphspace/pkg/report$
            - github.com/graphspace/graphspace/pkg/cluster$
            - github.com/graphspace/graphspace/pkg/jobdir$
            - github.com/graphspace/graphspace/coordinator/
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
