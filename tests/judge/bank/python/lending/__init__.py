from .models import Decision, Offer
