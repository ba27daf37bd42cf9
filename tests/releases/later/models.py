from django.db import models


class Shelf(models.Model):
    title = models.TextField()

    def __str__(self):
        return self.title
