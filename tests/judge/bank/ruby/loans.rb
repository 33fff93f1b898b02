def loan_terms(credit_score, yearly_income, owns_home)
  case [credit_score, yearly_income, owns_home]
  in [740.., _, true] then { decision: "approve", limit: 25_000 }
  in [740.., 20_000.., false] then { decision: "approve", limit: 15_000 }
  in [670..739, 60_000.., _] then { decision: "approve", limit: 10_000 }
  in [670..739, 20_000.., _] then { decision: "approve", limit: 5_000 }
  in [580..669, 20_000.., true] then { decision: "review", limit: 2_500 }
  in [580..669, 20_000.., false] then { decision: "review", limit: 1_000 }
  else { decision: "decline", limit: 0 }
  end
end
