const { setImmediate: nextTurn } = require('node:timers/promises');

class Underwriter {
  static MIN_INCOME = 20000;

  static async decide(applicant) {
    await nextTurn();
    const { score, income, homeowner } = applicant;
    if (score < 580 || income < this.MIN_INCOME) return { decision: 'decline', limit: 0 };
    if (score < 670) return { decision: 'review', limit: homeowner ? 2500 : 1000 };
    if (score < 740) return { decision: 'approve', limit: income < 60000 ? 5000 : 10000 };
    return { decision: 'approve', limit: homeowner ? 25000 : 15000 };
  }
}

module.exports = Underwriter;
