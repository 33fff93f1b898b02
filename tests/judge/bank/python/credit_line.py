import asyncio
import logging

log = logging.getLogger(__name__)

BANDS = {
    "poor": range(300, 580),
    "fair": range(580, 670),
    "good": range(670, 740),
    "excellent": range(740, 850),
}


async def band_of(score):
    await asyncio.sleep(0)
    for name, scores in BANDS.items():
        if score in scores:
            return name
    return "poor"


async def evaluate(*, income, score, homeowner):
    band = await band_of(score)
    log.info("score %s is %s", score, band)
    if band == "poor" or income < 20000:
        return {"decision": "decline", "limit": 0}
    if band == "fair":
        return {"decision": "review", "limit": 2500 if homeowner else 1000}
    if band == "good":
        return {"decision": "approve", "limit": 5000 if income < 60000 else 10000}
    return {"decision": "approve", "limit": 25000 if homeowner else 15000}
