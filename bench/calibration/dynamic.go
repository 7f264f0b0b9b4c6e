package calibration

func dynamicCases() []Case { return nil }
