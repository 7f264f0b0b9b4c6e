package mdl

var (
	pDraws, pRest, pRestMax, pTol, pAll, pMergeAll     = 3.0, 4.0, 8.0, 0.002, 10.0, 32.0
	pEcho, pLloyd, pDegree, pShare, pExTol             = 0.875, 3.0, 0.25, 0.6, 0.3
	pBudget, pK0, pKMax, pSteps, pGrow, pGrowTol       = 3000.0, 0.8, 100.0, 12.0, 2.0, 0.005
	pPatience, pTrials, pT, pCool, pAnneal, pBack      = 10.0, 1.0, 1.0, 0.3, 6.0, 1e9
	pDescT, pDescSweeps, pPast, pRatio, pForced        = 0.7, 2.0, 0.85, 0.7, 0.85
	pSplit, pResplit, pExchange, pHope, pRoam, pAccept = 0.4, 0.3, 4.0, 1.0, 2.0, 2.0
)

var lastWork int64
var trace = func(*chain, string) {}
