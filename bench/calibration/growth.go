package calibration

func growthCases() []Case { return nil }
