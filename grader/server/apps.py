from django.apps import AppConfig


class ServerConfig(AppConfig):
    name = "grader.server"
    verbose_name = "Course"
