from politicit.cli.main import main

raise SystemExit(main())
