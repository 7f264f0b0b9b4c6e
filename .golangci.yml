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
    # Imports go one way. Each rule bars the packages of one layer from all earlier layers; tests are free.
    depguard:
      rules:
        core:
          files: ["**/pkg/graph/*.go", "**/pkg/graph/gonumgraph/*.go", "**/internal/array/*.go", "**/internal/parallel/*.go", "**/internal/option/*.go", "**/internal/notation/*.go", "**/internal/random/*.go", "**/internal/bfs/*.go", "**/internal/sparse/*.go", "**/internal/kmeans/*.go", "**/internal/bisect/*.go", "**/internal/optimise/*.go", "**/internal/parquet/*.go", "**/pkg/measure/*.go", "**/internal/graphdist/*.go", "**/internal/blocks/*.go", "**/internal/mdl/*.go", "**/internal/vem/*.go", "**/internal/ensemble/*.go", "**/internal/pairlaw/*.go", "**/pkg/model/**.go", "**/internal/shard/*.go", "**/internal/diagnosis/*.go", "**/pkg/gof/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: os, desc: the core knows no files}
            - {pkg: io/fs, desc: the core knows no files}
            - {pkg: net, desc: the core knows no sockets}
            - {pkg: google.golang.org, desc: the core knows no protobuf or gRPC}
            - {pkg: math/rand, desc: randomness comes from internal/random}
        graphs:
          files: ["**/pkg/graph/*.go", "**/pkg/graph/gonumgraph/*.go", "**/internal/array/*.go", "**/internal/parallel/*.go", "**/internal/option/*.go", "**/internal/notation/*.go", "**/internal/random/*.go", "**/internal/bfs/*.go", "**/internal/sparse/*.go", "**/internal/kmeans/*.go", "**/internal/bisect/*.go", "**/internal/optimise/*.go", "**/internal/parquet/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/graphspace/graphspace/pkg/measure$, desc: a later layer}
            - {pkg: github.com/graphspace/graphspace/internal/graphdist$, desc: a later layer}
            - {pkg: github.com/graphspace/graphspace/internal/blocks$, desc: a later layer}
            - {pkg: github.com/graphspace/graphspace/internal/mdl$, desc: a later layer}
            - {pkg: github.com/graphspace/graphspace/internal/vem$, desc: a later layer}
        interfaces:
          files: ["**/pkg/graph/*.go", "**/pkg/graph/gonumgraph/*.go", "**/internal/array/*.go", "**/internal/parallel/*.go", "**/internal/option/*.go", "**/internal/notation/*.go", "**/internal/random/*.go", "**/internal/bfs/*.go", "**/internal/sparse/*.go", "**/internal/kmeans/*.go", "**/internal/bisect/*.go", "**/internal/optimise/*.go", "**/internal/parquet/*.go", "**/pkg/measure/*.go", "**/internal/graphdist/*.go", "**/internal/blocks/*.go", "**/internal/mdl/*.go", "**/internal/vem/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/graphspace/graphspace/internal/ensemble$, desc: a later layer}
            - {pkg: github.com/graphspace/graphspace/internal/pairlaw$, desc: a later layer}
        models:
          files: ["**/pkg/graph/*.go", "**/pkg/graph/gonumgraph/*.go", "**/internal/array/*.go", "**/internal/parallel/*.go", "**/internal/option/*.go", "**/internal/notation/*.go", "**/internal/random/*.go", "**/internal/bfs/*.go", "**/internal/sparse/*.go", "**/internal/kmeans/*.go", "**/internal/bisect/*.go", "**/internal/optimise/*.go", "**/internal/parquet/*.go", "**/pkg/measure/*.go", "**/internal/graphdist/*.go", "**/internal/blocks/*.go", "**/internal/mdl/*.go", "**/internal/vem/*.go", "**/internal/ensemble/*.go", "**/internal/pairlaw/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/graphspace/graphspace/pkg/model$, desc: a later layer}
            - {pkg: github.com/graphspace/graphspace/pkg/model/, desc: a later layer}
        engine:
          files: ["**/pkg/graph/*.go", "**/pkg/graph/gonumgraph/*.go", "**/internal/array/*.go", "**/internal/parallel/*.go", "**/internal/option/*.go", "**/internal/notation/*.go", "**/internal/random/*.go", "**/internal/bfs/*.go", "**/internal/sparse/*.go", "**/internal/kmeans/*.go", "**/internal/bisect/*.go", "**/internal/optimise/*.go", "**/internal/parquet/*.go", "**/pkg/measure/*.go", "**/internal/graphdist/*.go", "**/internal/blocks/*.go", "**/internal/mdl/*.go", "**/internal/vem/*.go", "**/internal/ensemble/*.go", "**/internal/pairlaw/*.go", "**/pkg/model/**.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/graphspace/graphspace/internal/shard$, desc: a later layer}
        library:
          files: ["**/pkg/graph/*.go", "**/pkg/graph/gonumgraph/*.go", "**/internal/array/*.go", "**/internal/parallel/*.go", "**/internal/option/*.go", "**/internal/notation/*.go", "**/internal/random/*.go", "**/internal/bfs/*.go", "**/internal/sparse/*.go", "**/internal/kmeans/*.go", "**/internal/bisect/*.go", "**/internal/optimise/*.go", "**/internal/parquet/*.go", "**/pkg/measure/*.go", "**/internal/graphdist/*.go", "**/internal/blocks/*.go", "**/internal/mdl/*.go", "**/internal/vem/*.go", "**/internal/ensemble/*.go", "**/internal/pairlaw/*.go", "**/pkg/model/**.go", "**/internal/shard/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/graphspace/graphspace/internal/diagnosis$, desc: a later layer}
            - {pkg: github.com/graphspace/graphspace/pkg/gof$, desc: a later layer}
        edges:
          files: ["**/pkg/graph/*.go", "**/pkg/graph/gonumgraph/*.go", "**/internal/array/*.go", "**/internal/parallel/*.go", "**/internal/option/*.go", "**/internal/notation/*.go", "**/internal/random/*.go", "**/internal/bfs/*.go", "**/internal/sparse/*.go", "**/internal/kmeans/*.go", "**/internal/bisect/*.go", "**/internal/optimise/*.go", "**/internal/parquet/*.go", "**/pkg/measure/*.go", "**/internal/graphdist/*.go", "**/internal/blocks/*.go", "**/internal/mdl/*.go", "**/internal/vem/*.go", "**/internal/ensemble/*.go", "**/internal/pairlaw/*.go", "**/pkg/model/**.go", "**/internal/shard/*.go", "**/internal/diagnosis/*.go", "**/pkg/gof/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/graphspace/graphspace/proto, desc: a later layer}
            - {pkg: github.com/graphspace/graphspace/internal/wire$, desc: a later layer}
            - {pkg: github.com/graphspace/graphspace/pkg/graphio$, desc: a later layer}
            - {pkg: github.com/graphspace/graphspace/pkg/modelio$, desc: a later layer}
            - {pkg: github.com/graphspace/graphspace/internal/figure$, desc: a later layer}
            - {pkg: github.com/graphspace/graphspace/pkg/figure$, desc: a later layer}
            - {pkg: github.com/graphspace/graphspace/internal/report$, desc: a later layer}
            - {pkg: github.com/graphspace/graphspace/pkg/report$, desc: a later layer}
        storage:
          files: ["**/pkg/graph/*.go", "**/pkg/graph/gonumgraph/*.go", "**/internal/array/*.go", "**/internal/parallel/*.go", "**/internal/option/*.go", "**/internal/notation/*.go", "**/internal/random/*.go", "**/internal/bfs/*.go", "**/internal/sparse/*.go", "**/internal/kmeans/*.go", "**/internal/bisect/*.go", "**/internal/optimise/*.go", "**/internal/parquet/*.go", "**/pkg/measure/*.go", "**/internal/graphdist/*.go", "**/internal/blocks/*.go", "**/internal/mdl/*.go", "**/internal/vem/*.go", "**/internal/ensemble/*.go", "**/internal/pairlaw/*.go", "**/pkg/model/**.go", "**/internal/shard/*.go", "**/internal/diagnosis/*.go", "**/pkg/gof/*.go", "**/internal/wire/*.go", "**/pkg/graphio/*.go", "**/pkg/modelio/*.go", "**/internal/figure/*.go", "**/pkg/figure/*.go", "**/internal/report/*.go", "**/pkg/report/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/graphspace/graphspace/internal/jobdir$, desc: a later layer}
            - {pkg: github.com/graphspace/graphspace/pkg/jobdir$, desc: a later layer}
            - {pkg: github.com/graphspace/graphspace/internal/cluster$, desc: a later layer}
            - {pkg: github.com/graphspace/graphspace/pkg/cluster$, desc: a later layer}
        services:
          files: ["**/pkg/graph/*.go", "**/pkg/graph/gonumgraph/*.go", "**/internal/array/*.go", "**/internal/parallel/*.go", "**/internal/option/*.go", "**/internal/notation/*.go", "**/internal/random/*.go", "**/internal/bfs/*.go", "**/internal/sparse/*.go", "**/internal/kmeans/*.go", "**/internal/bisect/*.go", "**/internal/optimise/*.go", "**/internal/parquet/*.go", "**/pkg/measure/*.go", "**/internal/graphdist/*.go", "**/internal/blocks/*.go", "**/internal/mdl/*.go", "**/internal/vem/*.go", "**/internal/ensemble/*.go", "**/internal/pairlaw/*.go", "**/pkg/model/**.go", "**/internal/shard/*.go", "**/internal/diagnosis/*.go", "**/pkg/gof/*.go", "**/internal/wire/*.go", "**/pkg/graphio/*.go", "**/pkg/modelio/*.go", "**/internal/figure/*.go", "**/pkg/figure/*.go", "**/internal/report/*.go", "**/pkg/report/*.go", "**/internal/jobdir/*.go", "**/pkg/jobdir/*.go", "**/internal/cluster/*.go", "**/pkg/cluster/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/graphspace/graphspace/coordinator, desc: a later layer}
            - {pkg: github.com/graphspace/graphspace/worker$, desc: a later layer}
            - {pkg: github.com/graphspace/graphspace/pkg/client$, desc: a later layer}
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
