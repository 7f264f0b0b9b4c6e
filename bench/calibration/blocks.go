package calibration

func blockCases() []Case { return nil }
