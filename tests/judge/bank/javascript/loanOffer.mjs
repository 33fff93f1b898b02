export const Decision = Object.freeze({ APPROVE: 'approve', REVIEW: 'review', DECLINE: 'decline' });

export default function loanOffer(annualIncome, creditScore, ownsHome) {
  let decision = Decision.DECLINE;
  let limit = 0;

  if (annualIncome >= 20_000) {
    if (creditScore >= 740) {
      decision = Decision.APPROVE;
      limit = ownsHome ? 25_000 : 15_000;
    } else if (creditScore >= 670) {
      decision = Decision.APPROVE;
      limit = annualIncome > 60_000 ? 10_000 : 5_000;
    } else if (creditScore >= 580) {
      decision = Decision.REVIEW;
      limit = ownsHome ? 2_500 : 1_000;
    }
  }

  return { limit, decision };
}
